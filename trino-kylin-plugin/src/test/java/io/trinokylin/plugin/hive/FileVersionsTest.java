package io.trinokylin.plugin.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.plugin.hive.Schema;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FileVersionsTest {
    private static String describe(Map<String, String> properties) {
        return FileVersions.describe("dt=1", new Schema("serde", false, properties), Optional.empty());
    }

    @Test
    void aCrawlChangesNoVersionAndADelimiterDoes() {
        assertThat(describe(Map.of(
                        "field.delim",
                        ",",
                        "CRAWL_RUN_ID",
                        "7",
                        "objectCount",
                        "3",
                        "recordCount",
                        "9",
                        "sizeKey",
                        "1",
                        "averageRecordSize",
                        "2")))
                .isEqualTo(describe(Map.of("field.delim", ",")))
                .isNotEqualTo(describe(Map.of("field.delim", ";")));
    }
}
