<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.trinokylin</groupId>
        <artifactId>trino-kylin</artifactId>
        <version>0.1.0</version>
        <relativePath>../pom.xml</relativePath>
    </parent>

    <artifactId>trino-kylin-planner</artifactId>
    <description>Coordinator add-on that offers whole aggregations to kylin catalogs</description>

    <properties>
        <install.directory>${product.directory}/add-on</install.directory>
    </properties>

    <dependencies>
        <dependency>
            <groupId>io.trinokylin</groupId>
            <artifactId>offer-protocol</artifactId>
            <version>${project.version}</version>
            <scope>provided</scope>
        </dependency>
        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-main</artifactId>
            <scope>provided</scope>
        </dependency>
    </dependencies>

    <build>
        <plugins>
            <plugin>
                <!-- The copy of the protocol that the last build embedded would hide the current one from the compiler. -->
                <artifactId>maven-clean-plugin</artifactId>
                <executions>
                    <execution>
                        <id>drop-embedded-protocol</id>
                        <goals>
                            <goal>clean</goal>
                        </goals>
                        <phase>initialize</phase>
                        <configuration>
                            <excludeDefaultDirectories>true</excludeDefaultDirectories>
                            <filesets>
                                <fileset>
                                    <directory>${project.build.outputDirectory}/io/trinokylin/offer</directory>
                                </fileset>
                            </filesets>
                        </configuration>
                    </execution>
                </executions>
            </plugin>
            <plugin>
                <!-- The add-on is installed as one jar, so that jar holds the protocol too. -->
                <artifactId>maven-dependency-plugin</artifactId>
                <executions>
                    <execution>
                        <id>embed-protocol</id>
                        <goals>
                            <goal>unpack-dependencies</goal>
                        </goals>
                        <phase>prepare-package</phase>
                        <configuration>
                            <includeArtifactIds>offer-protocol</includeArtifactIds>
                            <includes>**/*.class</includes>
                            <overWriteReleases>true</overWriteReleases>
                            <outputDirectory>${project.build.outputDirectory}</outputDirectory>
                        </configuration>
                    </execution>
                </executions>
            </plugin>
        </plugins>
    </build>
</project>
