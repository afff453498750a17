package io.trinokylin.testing;

import com.google.common.io.MoreFiles;
import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the files in cases/, each from top to bottom in a schema of its own. {@code sql:} runs a statement, after any
 * {@code set:} of a session property; {@code apply:} applies the indented model; {@code run:} runs a command.
 * {@code rows:} asserts Hive's rows, {@code part:} also that a cube gives some of them, and {@code cube:} that it gives
 * all. {@code why: REASON | SQL} asserts Hive's rows and why cubes do not give them all, and {@code fails:} that a
 * query fails as on Hive. {@code zone:} sets the queries' time zone.
 */
class CasesTest {
    static Stream<Named<Path>> cases() throws IOException, URISyntaxException {
        try (Stream<Path> files =
                Files.walk(Path.of(CasesTest.class.getResource("cases").toURI()))) {
            return files
                    .filter(Files::isRegularFile)
                    .sorted()
                    .map(file -> Named.of(MoreFiles.getNameWithoutExtension(file), file))
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @MethodSource("cases")
    void passes(Path file) throws IOException {
        Fixture schema = new Fixture("case_%s_%s"
                        .formatted(file.getParent().getFileName(), MoreFiles.getNameWithoutExtension(file))
                        .replace('-', '_'))
                .with("timezone", "UTC");
        Fixture next = schema;
        for (String step : Files.readString(file)
                .replace("${schema}", schema.name)
                .replaceAll("(?m)^#.*\\n", "")
                .split("\\n(?=\\w)")) {
            String[] parts = step.split(":", 2);
            String text = parts[1].strip();
            switch (parts[0]) {
                case "set" -> next = schema.with("sessionProperties", text.replace('=', ':'));
                case "sql" -> {
                    next.query(Mode.ADD_ON, text.startsWith("CREATE VIEW") ? "kylin" : "hive", null, text);
                    next = schema;
                }
                case "apply" -> schema.run("apply", "--yes", schema.file(parts[1]));
                case "run" -> schema.run(text.split(" "));
                case "zone" -> schema = schema.with("timezone", text);
                case "why" -> schema.assertHive(text.split(" \\| ")[1], text.split(" \\| ")[0]);
                case "fails" -> schema.assertFailsAsHive(text);
                case "rows" -> schema.assertRight(text);
                case "part" -> schema.assertPart(text);
                case "cube" -> {
                    List<List<Object>> expected = schema.withoutCubes(text);
                    schema.assertCube(text, expected);
                    Fixture.assertAnswer(Mode.STOCK, text, schema.kylin(Mode.STOCK, text), expected);
                }
                default -> throw new IllegalArgumentException(step);
            }
        }
    }
}
