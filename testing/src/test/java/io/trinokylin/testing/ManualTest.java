package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.testing.benchmark.Benchmark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manual and the JSON Schema have every key that a model file can. */
class ManualTest {
    private static final Path DOCS = Path.of(System.getProperty("checkout"), "docs");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ModelReader | /properties",
                "JoinReader | /properties/joins/items/properties",
                "PartitionReader | /properties/partition/properties",
                "CubeReader | /properties/cubes/items/properties",
                "LatticeReader | /properties/cubes/items/properties/aggregation_groups/items/properties",
            })
    void keysAreDocumented(String reader, String pointer) throws IOException {
        String source = Files.readString(
                DOCS.resolveSibling("cube-builder/src/main/java/io/trinokylin/builder/model/" + reader + ".java"));
        String list = Pattern.compile("\\.fields\\(([^)]+)\\)")
                .matcher(source)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        List<String> keys = Splitter.onPattern("\\W").omitEmptyStrings().splitToList(list);
        assertThat(new ObjectMapper()
                        .readTree(DOCS.resolve("model.schema.json").toFile())
                        .at(pointer)
                        .fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(keys);
        assertThat(Files.readString(DOCS.resolve("model-file.md")))
                .contains(keys.stream().map(key -> "`" + key).toList());
    }

    @Test
    void theSchemaHasEveryKeyOfEveryReader() throws IOException {
        String schema = Files.readString(DOCS.resolve("model.schema.json"));
        for (Path file :
                MoreFiles.listFiles(DOCS.resolveSibling("cube-builder/src/main/java/io/trinokylin/builder/model"))) {
            Pattern.compile("\\.fields\\((\\s*\"[^)]+)\\)")
                    .matcher(Files.readString(file))
                    .results()
                    .flatMap(
                            call -> Splitter.onPattern("\\W").omitEmptyStrings().splitToStream(call.group(1)))
                    .forEach(key -> assertThat(schema).as(file.toString()).contains('"' + key + '"'));
        }
    }

    @Test
    void theSchemaAcceptsOurModelsAndRejectsAnUnknownKey() throws IOException {
        com.networknt.schema.Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(Files.readString(DOCS.resolve("model.schema.json")));
        for (String model :
                List.of(Ssb.model(), Fixture.shopModel(), NamedSql.resource(Benchmark.class, "dashboard.yaml"))) {
            assertThat(schema.validate(model, InputFormat.YAML)).isEmpty();
            assertThat(schema.validate(model + "\nfacts: 1", InputFormat.YAML)).isNotEmpty();
        }
    }

    /** The health check of Trino's image takes the port from the file without expanding variables. */
    @Test
    void theComposeFilesPortIsALiteral() {
        assertThat(DOCS.resolveSibling("docker/etc/config.properties"))
                .content()
                .containsPattern("(?m)^http-server.http.port=8080$");
    }

    @Test
    void settingsAreDocumented() throws IOException {
        assertThat(Files.readString(DOCS.resolve("building.md")))
                .contains(Setting.ALL.stream()
                        .map(setting -> "`" + setting.name() + "`")
                        .toList());
    }
}
