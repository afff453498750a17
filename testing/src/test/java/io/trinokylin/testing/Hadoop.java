package io.trinokylin.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Hadoop's and Hive's servers, each on a class path of its own that Maven resolves. */
final class Hadoop {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin/java").toString();

    private static final Path DEFINITIONS = Path.of(System.getProperty("checkout"), "testing/services");
    private static final String CLEANER = "org.apache.hadoop.hive.metastore.events.EventCleanerTask";

    private Hadoop() {}

    static Service hdfs(Path directory, int port) throws IOException {
        Service service = Service.start(
                directory,
                "hdfs",
                JAVA,
                "-cp",
                classPath(directory, "hdfs"),
                DEFINITIONS.resolve("Hdfs.java").toString(),
                directory.resolve("hdfs").toString(),
                Integer.toString(port));
        service.running().awaitOutput(Pattern.compile("(HDFS is ready)"));
        return service;
    }

    /**
     * Starts version 4.0, which sends no events. Hadoop's own configuration, if it needs any, goes in the directory.
     */
    static Service metastore4(Path directory, int port, String warehouse, Map<String, String> environment)
            throws IOException {
        return metastore(
                directory,
                "metastore",
                port,
                warehouse,
                environment,
                "-Dmetastore.thrift.bind.host=127.0.0.1",
                "-Ddatanucleus.schema.autoCreateAll=true",
                "org.apache.hadoop.hive.metastore.HiveMetaStore",
                "-p",
                Integer.toString(port));
    }

    /** Starts version 3.1, with notification events. */
    static Service metastore3(Path directory, int port, String warehouse) throws IOException {
        Service.start(
                        directory,
                        "tar",
                        "tar",
                        "--extract",
                        "--file",
                        classPath(directory, "schemas"),
                        "--wildcards",
                        "--transform=s#.*/##",
                        "*/hive-schema-3.1.0.derby.sql")
                .running()
                .await()
                .output();
        return metastore(
                directory,
                "metastore3",
                port,
                warehouse,
                Map.of(),
                "-Dmetastore.transactional.event.listeners=org.apache.hive.hcatalog.listener.DbNotificationListener",
                DEFINITIONS.resolve("Metastore3.java").toString(),
                "hive-schema-3.1.0.derby.sql",
                Integer.toString(port));
    }

    private static Service metastore(
            Path directory, String name, int port, String warehouse, Map<String, String> environment, String... rest)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                JAVA,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                directory + File.pathSeparator + classPath(directory, name),
                "-Djavax.jdo.option.ConnectionURL=jdbc:derby:memory:hms;create=true",
                "-Dmetastore.warehouse.dir=" + warehouse,
                "-Dmetastore.expression.proxy=org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                "-Dmetastore.task.threads.always=" + CLEANER,
                "-Dmetastore.task.threads.remote=" + CLEANER,
                "-Dmetastore.metadata.transformer.class=",
                "-Dhive.metastore.schema.verification=false",
                "-Dhive.metastore.event.db.notification.api.auth=false"));
        command.addAll(List.of(rest));
        return Service.start(directory, name, environment, command).listeningOn(port);
    }

    /** Returns the files that one of the definitions in testing/services depends on. */
    static String classPath(Path directory, String name) throws IOException {
        Path file = directory.resolve(name + ".classpath");
        Service.start(
                        directory,
                        "maven",
                        "mvn",
                        "--batch-mode",
                        "--quiet",
                        "--file",
                        DEFINITIONS.resolve(name + ".xml").toString(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                        "-Dmdep.outputFile=" + file)
                .running()
                .await()
                .output();
        return Files.readString(file);
    }
}
