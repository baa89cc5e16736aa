<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rankwire</groupId>
    <artifactId>rankwire-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>rankwire-simulator</artifactId>
  <name>Rankwire simulator</name>
  <description>A simulated InfiniBand fabric, which runs real programs and replays collectives</description>

  <properties>
    <javadoc.checks>all,-missing</javadoc.checks>
    <javadoc.hidden/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-transport-rdma</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-transport-rdma</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
