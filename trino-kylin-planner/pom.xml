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
            <groupId>io.trino</groupId>
            <artifactId>trino-main</artifactId>
            <scope>provided</scope>
        </dependency>
    </dependencies>
</project>
