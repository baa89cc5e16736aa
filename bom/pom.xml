<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <!-- It has no parent, whose version of JUnit it would force on its users. -->
  <groupId>io.rankwire</groupId>
  <artifactId>rankwire-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Rankwire bill of materials</name>
  <description>Keeps Rankwire's modules at one version</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-cuda</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-io</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-transport-netty</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-transport-aeron</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-transport-rdma</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-simulator</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-mpi-common</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-mpi-openmpi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-mpi-mpj</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.rankwire</groupId>
        <artifactId>rankwire-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- So that mvn spotless:apply passes through this module. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
