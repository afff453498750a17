package io.trinokylin.testing;

import static io.airlift.json.JsonCodec.listJsonCodec;
import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.testing.Fixture.Mode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults that other pre-aggregation systems have shipped. */
class TrapsTest {
    private static final Set<String> READ_HIVE =
            Set.of("detail_rows", "distinct_flag", "filter_on_measure_column", "left_join_filter_in_on");
    private static final Map<String, Fixture> LAYOUTS = new HashMap<>();

    @BeforeAll
    static void build() {
        LAYOUTS.put("one segment", new Fixture("traps_whole").shop());
        LAYOUTS.get("one segment").run("build", "shop");
        LAYOUTS.put("daily segments", new Fixture("traps_daily").shop());
        LAYOUTS.get("daily segments").run("build", "shop", "--segment-size", "day");
    }

    static List<Arguments> traps() {
        List<Arguments> traps = Pattern.compile("-- (\\w+)\n-- => (.*)\n(.*);")
                .matcher(NamedSql.resource(TrapsTest.class, "traps/queries.sql"))
                .results()
                .map(match -> Arguments.of(match.group(1), match.group(2), match.group(3)))
                .toList();
        assertThat(traps).hasSize(19);
        return traps;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("traps")
    void returnsTheRightRows(String name, String expected, String sql) {
        List<String> rows = listJsonCodec(Object.class).fromJson(expected).stream()
                .map(Object::toString)
                .toList();
        for (Fixture shop : LAYOUTS.values()) {
            for (Mode mode : Mode.values()) {
                boolean fromCube = mode == Mode.ADD_ON && !READ_HIVE.contains(name);
                assertThat(fromCube ? shop.required(mode, sql) : shop.kylin(mode, sql))
                        .as(shop.name + " " + mode)
                        .map(Object::toString)
                        .containsExactlyInAnyOrderElementsOf(rows);
                if (fromCube) {
                    shop.assertCube(sql);
                }
            }
        }
    }

    @Test
    void segmentsRecordTheirOrphans() {
        assertThat(LAYOUTS.get("daily segments").json("segments", "shop"))
                .extracting(segment -> segment.get("orphans_in"))
                .containsExactly("", "", "", "store");
    }
}
