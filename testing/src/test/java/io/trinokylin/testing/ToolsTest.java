package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.testing.Fixture.Mode;
import io.trinokylin.testing.benchmark.Events;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL of BI tools, on tables of events and orders. */
class ToolsTest {
    /** The queries that read Hive, with the reasons that the connector gives. */
    private static final Map<String, String> MISSES = Map.of(
            "looker_tier", "it lacks the dimension amount",
            "metricflow_scd2", "no cuboid has all of [orders.customer_id, created_hour]");

    private static final Fixture DW = Fixture.existing("dw");

    @BeforeAll
    static void build() {
        Events.tables(1).forEach(sql -> DW.kylin(Mode.ADD_ON, sql));
        List.of("events", "orders", "legacy").forEach(model -> DW.apply(Events.model(model)));
        DW.run("sync");
    }

    static Stream<Named<NamedSql>> queries() {
        assertThat(Events.queries()).hasSize(82);
        return Events.queries().stream().map(query -> Named.of(query.name(), query));
    }

    @ParameterizedTest
    @MethodSource("queries")
    @Execution(ExecutionMode.CONCURRENT)
    void givesHivesRowsFromACube(NamedSql query) {
        Fixture tool = DW.with("timezone", Events.zone(query));
        String sql = query.sql();
        // A view names its catalog, so the right rows are those with cubes off.
        List<List<Object>> expected = tool.withoutCubes(sql);
        List<List<Object>> actual = tool.kylin(Mode.ADD_ON, sql);
        if (sql.toLowerCase(ENGLISH).contains("approx_")) {
            assertThat(actual).hasSameSizeAs(expected);
        } else if (sql.startsWith("EXECUTE")) {
            Fixture.assertSameRows(sql, tool.required(Mode.ADD_ON, sql), expected);
            return;
        } else {
            Fixture.assertAnswer(Mode.ADD_ON, sql, actual, expected);
        }
        if (MISSES.containsKey(query.name())) {
            assertThatThrownBy(() -> tool.required(Mode.ADD_ON, sql)).hasMessageContaining(MISSES.get(query.name()));
        } else {
            assertThat(tool.explain(Mode.ADD_ON, sql)).as(query.name()).contains("cube=");
        }
    }
}
