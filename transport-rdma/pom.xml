<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rankwire</groupId>
    <artifactId>rankwire-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>rankwire-transport-rdma</artifactId>
  <name>Rankwire RDMA transport</name>
  <description>InfiniBand and RoCE through libibverbs</description>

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
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The simulator runs the suites of this jar on its fabric, and the system tests on Soft-RoCE. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
