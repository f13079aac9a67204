<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%date{HH:mm:ss.SSS} %-5level %logger{0}: %message%n</pattern>
      <charset>UTF-8</charset>
    </encoder>
  </appender>
  <logger name="org.apache.nifi.web.server.RequestLog" level="OFF"/>
  <logger name="org.apache.nifi.processors" level="WARN"/>
  <logger name="org.apache.zookeeper" level="WARN"/>
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
