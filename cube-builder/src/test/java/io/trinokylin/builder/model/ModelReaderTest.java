package io.trinokylin.builder.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.builder.FakeCatalog;
import io.trinokylin.store.model.Model;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Model files, read against a catalog that needs no server. */
class ModelReaderTest {
    private static final String MODEL =
            "{model: m, fact: s.sales, joins: [{table: s.store, condition: store_id = id}], partition: {column: dt}, cubes: [{name: c, dimensions: [dt, region], measures: {q: sum(qty)}}]}";

    private final FakeCatalog catalog = new FakeCatalog()
            .table("sales", "store_id bigint", "qty bigint", "*dt varchar")
            .table("store", "id bigint", "region varchar")
            .values("dt", "20240131", "20240201");

    @Test
    void namesAreResolvedAndTheFormatIsDetected() {
        Model model = catalog.model(MODEL.replace("region]", "REGION]"));
        assertThat(model.time().orElseThrow().format().pattern()).isEqualTo("yyyyMMdd");
        assertThat(model.columns("store")).extracting("name").containsExactly("id", "region");
        assertThat(model.cubes().getFirst().cuboids()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            region]    | regoin]                     | Did you mean region?
            dimensions | dimension                   | Unknown key 'dimension'
            s.store    | s.shop                      | s.shop does not exist
            column: dt | column: region              | not in the fact table
            column: dt | column: dt, format: dd-MM   | not a time format that sorts by time
            column: dt | column: dt, format: yyyy-MM | format: yyyyMMdd
            """)
    void aMistakeIsNamedWithItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> catalog.model(MODEL.replace(right, wrong)))
                .hasMessageStartingWith("model.yaml:1: ")
                .hasMessageContaining(message);
    }
}
