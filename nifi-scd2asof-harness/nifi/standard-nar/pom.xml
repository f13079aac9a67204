<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.scd2asof</groupId>
    <artifactId>nifi-distribution</artifactId>
    <version>2.3.0</version>
  </parent>
  <artifactId>nifi-standard-nar</artifactId>
  <packaging>nar</packaging>
  <description>NiFi's standard processors, packed from their jar</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.nifi</groupId>
      <artifactId>nifi-standard-shared-nar</artifactId>
      <version>${project.version}</version>
      <type>nar</type>
    </dependency>
    <dependency>
      <groupId>org.apache.nifi</groupId>
      <artifactId>nifi-standard-processors</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <!-- The parent NAR has these, and their version ranges make Maven poll snapshot repositories. -->
        <exclusion>
          <groupId>org.bouncycastle</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <groupId>org.apache.nifi</groupId>
        <artifactId>nifi-nar-maven-plugin</artifactId>
        <version>2.1.0</version>
        <extensions>true</extensions>
        <configuration>
          <narGroup>org.apache.nifi</narGroup>
          <skipDocGeneration>true</skipDocGeneration>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
