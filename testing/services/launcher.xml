<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <groupId>io.trinokylin</groupId>
    <artifactId>launcher</artifactId>
    <version>0</version>
    <description>Trino's own launcher</description>

    <dependencies>
        <dependency>
            <groupId>io.airlift</groupId>
            <artifactId>launcher</artifactId>
            <version>318</version>
            <classifier>bin</classifier>
            <type>tar.gz</type>
            <exclusions>
                <exclusion>
                    <groupId>*</groupId>
                    <artifactId>*</artifactId>
                </exclusion>
            </exclusions>
        </dependency>
        <dependency>
            <groupId>io.airlift</groupId>
            <artifactId>launcher</artifactId>
            <version>318</version>
            <classifier>properties</classifier>
            <type>tar.gz</type>
            <exclusions>
                <exclusion>
                    <groupId>*</groupId>
                    <artifactId>*</artifactId>
                </exclusion>
            </exclusions>
        </dependency>
    </dependencies>
</project>
