<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rankwire</groupId>
    <artifactId>rankwire-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>rankwire-cuda</artifactId>
  <name>Rankwire for CUDA</name>
  <description>GPU memory in messages and collectives, and NCCL started from a communicator. Experimental.</description>

  <dependencies>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- For testbeds/on-gpu, which runs the suites without Maven. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>assertj-core</includeArtifactIds>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}/suite</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
