<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.trinokylin</groupId>
        <artifactId>trino-kylin</artifactId>
        <version>0.1.0</version>
        <relativePath>../pom.xml</relativePath>
    </parent>

    <artifactId>offer-protocol</artifactId>
    <description>The protocol between the planner add-on and the plugin</description>

    <properties>
        <install.skip>true</install.skip>
    </properties>
</project>
