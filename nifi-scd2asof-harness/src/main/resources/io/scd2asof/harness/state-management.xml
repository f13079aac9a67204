<stateManagement>
  <local-provider>
    <id>local</id>
    <class>org.apache.nifi.controller.state.providers.local.WriteAheadLocalStateProvider</class>
    <property name="Directory">repositories/state</property>
  </local-provider>
  <!-- Used by clusters only. -->
  <cluster-provider>
    <id>zookeeper</id>
    <class>org.apache.nifi.controller.state.providers.zookeeper.ZooKeeperStateProvider</class>
    <property name="Connect String">@ZOOKEEPER@</property>
    <property name="Root Node">/nifi</property>
    <property name="Session Timeout">60 seconds</property>
    <property name="Access Control">Open</property>
  </cluster-provider>
</stateManagement>
