package io.trinokylin.builder.home;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Ids;
import io.trinokylin.store.db.StoreAddress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A directory with Trino's configuration and, by default, the store and the warehouse. */
public final class Home {
    public static final String VARIABLE = "TRINO_KYLIN_HOME";

    private static final Pattern REFERENCE = Pattern.compile("\\$\\{ENV:([\\w-]+)}");

    private final Path directory;

    /** Opens a home, and fills it with the product's defaults if it has no configuration yet. */
    public Home(Path directory) {
        this.directory = directory.toAbsolutePath().normalize();
        try {
            Files.createDirectories(resolve("data"));
            Files.createDirectories(resolve("var"));
            if (Files.notExists(resolve("etc"))) {
                copyDefaults();
            }
        } catch (IOException e) {
            throw new BadInputException("Cannot use %s as the home: %s".formatted(this.directory, e));
        }
    }

    /** Returns the directory that holds the product's jars and its default configuration. */
    static Path product() {
        return Path.of(
                requireNonNull(System.getProperty("trino-kylin.product"), "Start the builder with bin/cube-builder"));
    }

    private void copyDefaults() throws IOException {
        Path defaults = product().resolve("etc");
        Path staged = resolve("var").resolve("etc-" + Ids.random());
        try (Stream<Path> files = Files.walk(defaults)) {
            for (Path file : files.toList()) {
                Files.copy(file, staged.resolve(defaults.relativize(file).toString()));
            }
        }
        try {
            Files.move(staged, resolve("etc"), StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException e) {
            if (Files.notExists(resolve("etc"))) {
                throw e;
            }
            MoreFiles.deleteRecursively(staged, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    public Path directory() {
        return directory;
    }

    public Path resolve(String name) {
        return directory.resolve(name);
    }

    public StoreAddress store(String catalog) {
        return new StoreAddress(
                catalogProperty(catalog, "kylin.metadata.url").orElseThrow(),
                catalogProperty(catalog, "kylin.metadata.user"),
                catalogProperty(catalog, "kylin.metadata.password"));
    }

    /**
     * Reads a line of the home's file for the catalog or, if that names no store, of its kylin catalog, or else of any
     * other.
     */
    public Optional<String> catalogProperty(String catalog, String name) {
        Path catalogs = resolve("etc/catalog");
        Path file = Stream.concat(
                        Stream.of(catalog, "kylin").map(each -> catalogs.resolve(each + ".properties")),
                        Streams.stream(MoreFiles.fileTraverser().breadthFirst(catalogs))
                                .sorted())
                .filter(path -> path.toString().endsWith(".properties")
                        && Files.exists(path)
                        && read(path).containsKey("kylin.metadata.url"))
                .findFirst()
                .orElseThrow(() -> new BadInputException("No file in " + catalogs + " sets kylin.metadata.url"));
        return Optional.ofNullable(read(file).getProperty(name)).map(value -> expand(value.strip(), file));
    }

    /** Returns the properties of Trino's JDBC driver that the home sets, such as the user and TLS. */
    public Map<String, String> connection() {
        Map<String, String> properties = properties("etc/connection.properties");
        properties.putIfAbsent("user", System.getProperty("user.name"));
        return properties;
    }

    /** Returns the properties of one of the home's files, which need not exist. */
    public Map<String, String> properties(String name) {
        Path file = resolve(name);
        Map<String, String> properties = new HashMap<>();
        if (Files.exists(file)) {
            Maps.fromProperties(read(file)).forEach((key, value) -> properties.put(key, expand(value.strip(), file)));
        }
        return properties;
    }

    private static Properties read(Path file) {
        Properties properties = new Properties();
        try (InputStream input = Files.newInputStream(file)) {
            properties.load(input);
        } catch (IOException e) {
            throw new BadInputException("Cannot read %s: %s".formatted(file, e));
        }
        return properties;
    }

    /** Fills in environment variables as Trino does. */
    private String expand(String value, Path file) {
        return REFERENCE.matcher(value).replaceAll(match -> {
            String found = match.group(1).equals(VARIABLE) ? directory.toString() : System.getenv(match.group(1));
            if (found == null) {
                throw new BadInputException(
                        "%s refers to the environment variable %s, which is not set".formatted(file, match.group(1)));
            }
            return Matcher.quoteReplacement(found);
        });
    }
}
