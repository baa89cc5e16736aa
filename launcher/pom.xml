<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rankwire</groupId>
    <artifactId>rankwire-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>rankwire-launcher</artifactId>
  <name>Rankwire launcher</name>
  <description>jrun, which starts a job's ranks on one host or many</description>

  <properties>
    <javadoc.checks>all,-missing</javadoc.checks>
  </properties>

  <!-- Every run-time dependency lands in target/lib, from which jrun makes the ranks' class path. -->
  <dependencies>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-benchmarks</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-transport-netty</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-transport-aeron</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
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
      <artifactId>rankwire-mpi-openmpi</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.rankwire</groupId>
      <artifactId>rankwire-mpi-mpj</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.5</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>rankwire-launcher</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/lib</outputDirectory>
          <!-- The jrun script takes this jar's age for the age of the build. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
