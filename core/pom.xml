<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rankwire</groupId>
    <artifactId>rankwire-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>rankwire-core</artifactId>
  <name>Rankwire core</name>
  <description>The API, matching and protocols, collectives, bootstrap and shared memory</description>

  <properties>
    <test.parallel>true</test.parallel>
    <!-- The option for a release forbids the export that internal.memory.Raw needs. -->
    <maven.compiler.release/>
    <maven.compiler.source>25</maven.compiler.source>
    <maven.compiler.target>25</maven.compiler.target>
  </properties>

  <dependencies>
    <dependency>
      <!-- Only its collections, which need no JVM flag, and none on the way to a first message: the cache from which
           ranks start covers core's jar alone. -->
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>--add-exports=java.base/jdk.internal.misc=io.rankwire</arg>
                <!-- No requires clause, since VectorApi loads the module while the job runs. -->
                <arg>--add-modules=jdk.incubator.vector</arg>
                <arg>--add-reads=io.rankwire=jdk.incubator.vector</arg>
                <arg>-Xlint:-incubating</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <id>generate-kernels</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>${project.basedir}/src/build/KernelGenerator.java</argument>
                <argument>${project.build.directory}/generated-sources/kernels</argument>
              </arguments>
              <sourceRoot>${project.build.directory}/generated-sources/kernels</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${test.jvm.flags} --add-exports=java.base/jdk.internal.module=ALL-UNNAMED</argLine>
        </configuration>
        <executions>
          <execution>
            <!-- Memory is reached another way under jrun's flags. -->
            <id>opened-jdk</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${test.jvm.flags} --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED --add-exports=java.base/jdk.internal.module=ALL-UNNAMED</argLine>
              <includes>
                <include>ArrayRegionTest</include>
                <include>JdkAssumptionsTest</include>
                <include>PointToPointTest</include>
                <include>ReducersTest</include>
                <include>ScatteredSpanTest</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Other modules' transports run the contract suite from this jar. -->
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
