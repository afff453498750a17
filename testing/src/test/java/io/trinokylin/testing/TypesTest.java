package io.trinokylin.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Awkward values give Hive's rows as dimensions and as measures, before and after a merge. */
class TypesTest {
    private static final Map<String, List<String>> COLUMNS = ImmutableMap.<String, List<String>>builder()
            .put("boolean", List.of("true", "false"))
            .put("tinyint", List.of("-128", "127", "3"))
            .put("smallint", List.of("-32768", "7", "300"))
            .put("integer", List.of("-2147483648", "2147483647", "0", "5"))
            .put("bigint", List.of("-4000000000000", "9000000000000", "1"))
            .put("real", List.of("0.5", "-0.0e0", "0", "nan()", "3"))
            .put("double", List.of("0.25", "-0.0e0", "0", "infinity()", "nan()", "-7"))
            .put("decimal(9,3)", List.of("999999.999", "-0.001", "0.002"))
            .put(
                    "decimal(30,5)",
                    List.of(
                            "DECIMAL '9999999999999999999999999.99999'",
                            "DECIMAL '-18446744073709551616.5'",
                            "0.00001"))
            .put("varchar", List.of("''", "'a'", "'a '", "'é'", "U&'\\+01F600'", "rpad('z', 200, 'z')"))
            .put("char(3)", List.of("'a'", "'a b'", "''", "U&'a\\0009'"))
            .put("varbinary", List.of("X''", "X'FF00'", "X'01'"))
            .put("date", List.of("DATE '0001-01-01'", "DATE '1582-10-10'", "DATE '2024-02-29'"))
            .put("timestamp(3)", List.of("TIMESTAMP '1969-12-31 23:59:59.999'", "TIMESTAMP '2024-03-31 02:30:00'"))
            .put("array(integer)", List.of("ARRAY[]", "ARRAY[1, 2]", "ARRAY[2]"))
            .put("row(a integer, b varchar)", List.of("ROW(1, 'x')", "ROW(1, 'y')"))
            .buildOrThrow();

    private static Fixture types;

    @BeforeAll
    static void create() {
        types = new Fixture("types");
    }

    static Set<String> typeNames() {
        return COLUMNS.keySet();
    }

    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @MethodSource("typeNames")
    void asDimensionAndMeasure(String type) {
        String table = type.replaceAll("\\W", "_");
        Random random = new Random(type.hashCode());
        List<String> values = Stream.concat(COLUMNS.get(type).stream(), Stream.of("NULL"))
                .map(value -> "CAST(%s AS %s)".formatted(value, type))
                .toList();
        Supplier<String> any = () -> values.get(random.nextInt(values.size()));
        types.hive(
                "CREATE TABLE %s WITH (format = 'PARQUET', partitioned_by = ARRAY['dt']) AS SELECT * FROM (VALUES %s) t(d, m, k, dt)"
                        .formatted(
                                table,
                                IntStream.range(0, 40)
                                        .mapToObj(row -> "(%s, %s, %d, DATE '2024-01-0%d')"
                                                .formatted(any.get(), any.get(), random.nextInt(12), 1 + row % 2))
                                        .collect(joining(", "))));
        List<String> functions = StateKind.SUM.accepts(type)
                ? List.of("count", "min", "max", "sum", "avg")
                : List.of("count", "min", "max");
        types.apply(
                "model: %1$s\nfact: $.%1$s\npartition: {column: dt}\ncubes: [{name: %1$s, dimensions: [d, k], measures: {%2$s}}]"
                        .formatted(
                                table,
                                functions.stream()
                                        .map(function -> function + ": " + function + "(m)")
                                        .collect(joining(", "))));
        types.run("build", table, "--segment-size", "day");
        String calls = functions.stream().map(function -> function + "(m)").collect(joining(", "));
        types.assertCubeInBothModes("SELECT k, %s FROM %s GROUP BY 1".formatted(calls, table));
        types.run("merge", table);
        types.assertCubeInBothModes("SELECT d, count(*), %s FROM %s GROUP BY 1".formatted(calls, table));
        types.assertCube("SELECT k, %s FROM %s GROUP BY 1".formatted(calls.replace("(m)", "(d)"), table));
        types.assertCube("SELECT json_format(CAST(%s AS json)), count(*) FROM %s GROUP BY 1"
                .formatted(type.matches("real|double") ? "CAST(d AS varchar)" : "d IS NULL", table));
        for (String operator : List.of("=", "<", "<>")) {
            String sql = "SELECT count(*), min(m) FROM %s WHERE d %s %s"
                    .formatted(table, operator, values.get(random.nextInt(values.size() - 1)));
            types.assertCube(sql);
            types.assertRight(sql.replace("count(*), min(m)", "d, m"));
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void overflowIsAnErrorOnlyWhereItIsInHive() {
        types.hive(
                "CREATE TABLE big AS SELECT * FROM (VALUES (1, 9223372036854775807, 2147483647), (1, 9223372036854775807, 1), (2, 1, 2)) t(k, v, i)");
        types.apply(
                "model: big\nfact: $.big\ncubes: [{name: big, dimensions: [k], measures: {v: avg(v), wide: 'sum(CAST(i AS bigint) * i)'}}]");
        types.run("build", "big");
        types.assertCubeInBothModes("SELECT k, avg(v) FROM big GROUP BY 1");
        types.assertCubeInBothModes("SELECT sum(v), sum(i * CAST(i AS bigint)) FROM big WHERE k = 2");
        for (Mode mode : Mode.values()) {
            assertThatThrownBy(() -> types.kylin(mode, "SELECT sum(v) FROM big"))
                    .hasMessageContaining("overflow");
            assertThatThrownBy(() -> types.kylin(mode, "SELECT sum(i * i) FROM big"))
                    .hasMessageContaining("overflow");
        }
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aFailingExpressionIsAnErrorUnlessItsRowsAreFilteredOut() {
        types.hive("CREATE TABLE guarded AS SELECT * FROM (VALUES (0, 'x'), (2, '7'), (5, '8')) t(k, s)");
        types.apply("model: guarded\nfact: $.guarded\ncubes: [{name: guarded, dimensions: [k, s]}]");
        types.run("build", "guarded");
        types.assertCube("SELECT 10 / k, count(*) FROM guarded WHERE s <> 'x' GROUP BY 1");
        types.assertCube("SELECT count(*) FROM guarded WHERE regexp_like(s, '[0-9]') AND CAST(s AS integer) > 7");
        types.assertCube(
                "SELECT sum(CASE WHEN k > 0 THEN 10 / k END), count(*) FILTER (WHERE if(k > 0, 10 / k = 2)) FROM guarded");
        assertThatThrownBy(() -> types.kylin(Mode.ADD_ON, "SELECT 10 / k, count(*) FROM guarded GROUP BY 1"))
                .hasMessageContaining("Division by zero");
        assertThatThrownBy(() -> types.kylin(Mode.ADD_ON, "SELECT count(*) FROM guarded WHERE CAST(s AS integer) > 7"))
                .hasMessageContaining("Cannot cast 'x'");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void anExpressionOfTheSessionsZoneIsEvaluatedInTheQuerysZone() {
        types.hive("CREATE TABLE zoned AS SELECT * FROM (VALUES 1704067199, 1704067200) t(epoch)");
        types.apply("""
                model: zoned
                fact: $.zoned
                computed_columns:
                  moment: from_unixtime(epoch)
                  exact: CAST(from_unixtime(epoch, 'Asia/Tokyo') AS timestamp(9))
                cubes: [{name: zoned, dimensions: [moment, exact]}]""");
        types.run("build", "zoned");
        String sql = "SELECT date(from_unixtime(epoch)), count(*) FROM zoned GROUP BY 1";
        types.with("timezone", "UTC").assertCube(sql);
        types.with("timezone", "UTC")
                .assertCube(
                        "SELECT CAST(from_unixtime(epoch, 'Asia/Tokyo') AS timestamp(9)), count(*) FROM zoned GROUP BY 1");
        types.with("timezone", "America/New_York").assertCube(sql);
    }
}
