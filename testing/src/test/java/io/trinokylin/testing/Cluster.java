package io.trinokylin.testing;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A coordinator that reads no data and two workers, as separate processes on the shared warehouse and store. */
final class Cluster implements AutoCloseable {
    final Product.Server coordinator;
    final List<Product.Server> workers = new ArrayList<>();

    /** Starts the nodes, with some properties of each server added or replaced. */
    Cluster(String properties) throws IOException {
        coordinator = node("coordinator", properties + "\nnode-scheduler.include-coordinator=false")
                .serve(false);
        for (String name : List.of("worker1", "worker2")) {
            workers.add(node(name, properties + "\ncoordinator=false\ndiscovery.uri=" + coordinator.url())
                    .serve(true));
        }
        Fixture.eventually(
                "the workers have joined",
                () -> Fixture.existing("default")
                                .at(coordinator)
                                .hive("SELECT * FROM system.runtime.nodes WHERE state = 'active'")
                                .size()
                        == 3);
    }

    static Product node(String name, String properties) throws IOException {
        Product node = Servers.home(Servers.HOME.resolveSibling(name));
        for (Path catalog : MoreFiles.listFiles(node.home().resolve("etc/catalog"))) {
            if (!Set.of("kylin.properties", "hive.properties")
                    .contains(catalog.getFileName().toString())) {
                Files.delete(catalog);
            }
        }
        Path config = node.home().resolve("etc/config.properties");
        Map<String, String> all = new TreeMap<>();
        (Files.readString(config) + properties)
                .lines()
                .filter(line -> line.matches("[\\w.-]+=.*"))
                .forEach(line -> all.put(line.split("=")[0], line));
        Files.write(config, all.values());
        Files.writeString(
                node.home().resolve("etc/catalog/kylin.properties"),
                "kylin.rollup.rows-per-split=2000",
                StandardOpenOption.APPEND);
        if (properties.contains("retry-policy")) {
            Files.writeString(
                    node.home().resolve("etc/exchange-manager.properties"),
                    "exchange-manager.name=filesystem\nexchange.base-directories="
                            + Servers.HOME.resolve("var/exchange"));
        }
        return node;
    }

    @Override
    public void close() {
        workers.forEach(Product.Server::close);
        coordinator.close();
    }
}
