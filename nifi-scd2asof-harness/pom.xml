<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.scd2asof</groupId>
    <artifactId>nifi-scd2asof</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>nifi-scd2asof-harness</artifactId>
</project>
