<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.scd2asof</groupId>
  <artifactId>nifi-distribution</artifactId>
  <version>2.3.0</version>
  <packaging>pom</packaging>
  <description>
    The lib folder of the NiFi release with this version number. The harness runs this build when it first needs a
    NiFi. It stands apart from the project's build so that neither decides the other's library versions.
  </description>

  <modules>
    <module>standard-nar</module>
    <module>lib</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
</project>
