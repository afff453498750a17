package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kylin's metadata as model files. */
class ImportTest {

    private static Product.Outcome convert(Path from, Path to) {
        return Fixture.existing("default").attempt("import-kylin", from.toString(), "--out", to.toString());
    }

    /** Creates the tables that some metadata describes, with a prefix on their schemas, and applies a model on them. */
    private static Fixture apply(String prefix, Map<String, String> tables, Path model) throws IOException {
        Fixture project = Fixture.existing(prefix);
        tables.forEach((table, columns) -> {
            project.hive("CREATE SCHEMA IF NOT EXISTS " + prefix + "_" + table.split("\\.")[0]);
            project.hive("CREATE TABLE IF NOT EXISTS %s_%s (%s)".formatted(prefix, table, columns));
        });
        project.apply(Files.readString(model).replaceAll("(fact|table): ", "$0" + prefix + "_"));
        return project;
    }

    @Test
    void aCubeOfKylin4BuildsAndAnswers(@TempDir Path in, @TempDir Path out) throws IOException {
        write(in, "model_desc/rides.json", """
        {'name': 'rides', 'fact_table': 'CITY.RIDES', 'partition_desc': {'partition_date_column': 'RIDES.DT', 'partition_date_format': 'yyyy-MM-dd'},
         'lookups': [{'table': 'CITY.DOCKS', 'alias': 'ORIGIN', 'kind': 'LOOKUP', 'join': {'type': 'inner', 'primary_key': ['ORIGIN.ID'], 'foreign_key': ['RIDES.DOCK']}}]}""");
        write(in, "cube_desc/rides.json", """
        {'name': 'rides', 'model_name': 'rides', 'override_kylin_properties': {'kylin.query.spark.pool': 'small'},
         'dimensions': [{'name': 'DT', 'table': 'RIDES', 'column': 'DT'}, {'name': 'DOCK', 'table': 'RIDES', 'column': 'DOCK'}, {'name': 'AREA', 'table': 'ORIGIN', 'derived': ['AREA']}],
         'rowkey': {'rowkey_columns': [{'column': 'RIDES.DT'}, {'column': 'RIDES.DOCK'}]},
         'aggregation_groups': [{'includes': ['RIDES.DT', 'RIDES.DOCK'], 'select_rule': {'mandatory_dims': ['RIDES.DT']}}],
         'measures': [
          {'name': 'FARES', 'function': {'expression': 'SUM', 'returntype': 'bigint', 'parameter': {'type': 'column', 'value': 'RIDES.FARE'}}},
          {'name': 'RIDERS', 'function': {'expression': 'COUNT_DISTINCT', 'returntype': 'bitmap', 'parameter': {'type': 'column', 'value': 'RIDES.RIDER'}}},
          {'name': 'PRICES', 'function': {'expression': 'COUNT_DISTINCT', 'returntype': 'hllc(10)', 'parameter': {'type': 'column', 'value': 'RIDES.FARE'}}},
          {'name': 'BEST', 'function': {'expression': 'TOP_N', 'returntype': 'topn(100, 4)',
           'parameter': {'type': 'column', 'value': 'RIDES.FARE', 'next_parameter': {'type': 'column', 'value': 'RIDES.RIDER'}}}}]}""");
        assertThat(convert(in, out).output()).contains("kylin.query.spark.pool", "prices is a sketch");
        Fixture project = apply(
                "four",
                Map.of(
                        "city.rides",
                        "dock bigint, rider varchar, fare bigint, dt date",
                        "city.docks",
                        "id bigint, area varchar"),
                out.resolve("rides.yaml"));
        Fixture city = Fixture.existing("four_city");
        city.hive("INSERT INTO docks VALUES (0, 'north'), (1, 'north'), (2, 'south')");
        city.hive(
                "INSERT INTO rides SELECT n % 4, CAST(n % 17 AS varchar), n, date_add('day', n % 5, DATE '2024-01-01') FROM UNNEST(sequence(1, 500)) t(n)");
        project.run("build", "rides");
        city.assertCube("SELECT dt, sum(fare), count(DISTINCT rider) FROM rides GROUP BY 1");
        city.assertCube("SELECT area, sum(fare) FROM rides JOIN docks ON dock = id GROUP BY 1");
        city.assertCube("SELECT rider, sum(fare) FROM rides GROUP BY 1 ORDER BY 2 DESC LIMIT 3");
    }

    private static void write(Path root, String name, String json) throws IOException {
        MoreFiles.createParentDirectories(root.resolve(name));
        Files.writeString(root.resolve(name), json.replace('\'', '"'));
    }

    @Test
    void capsBlackListsAndMalformedFilesOfKylin3(@TempDir Path in, @TempDir Path out) throws IOException {
        String cube = """
            {'name': '%s', 'model_name': 'M', 'rowkey': {'rowkey_columns': [{'column': 'A'}, {'column': 'B', 'isShardBy': true}, {'column': 'F.C'}, {'column': 'd'}]},
             'measures': [{'name': 'PAIRS', 'function': {'expression': 'COUNT_DISTINCT', 'returntype': 'hllc(12)', 'parameter': {'type': 'column', 'value': 'A', 'next_parameter': {'type': 'column', 'value': 'B'}}}},
                          {'name': 'FINE', 'function': {'expression': 'COUNT_DISTINCT', 'returntype': 'hllc(15)', 'parameter': {'type': 'column', 'value': 'A'}}}],
             'auto_merge_time_ranges': [604800000], 'retention_range': 5400000, 'status_need_notify': ['SUCCEED'], 'partition_date_start': 1325376000000,
             'aggregation_groups': [{'includes': ['A', 'B', 'C', 'D'], 'select_rule': %s}]%s}""";
        write(
                in,
                "model_desc/m.json",
                "\uFEFF{'name': 'm', 'fact_table': 'DB.F', 'filter_condition': 'nvl(`A`, 0) > 0', 'partition_desc': {'partition_date_column': 'DB.F.DT'}}");
        write(
                in,
                "cube_desc/capped.json",
                cube.formatted("capped", "{'mandatory_dims': ['A'], 'joint_dims': [['C', 'D']], 'dim_cap': 2}", ""));
        write(
                in,
                "cube_desc/listed.json",
                cube.formatted(
                        "listed",
                        "{'hierarchy_dims': [['A', 'B', 'C']]}",
                        ", 'cuboid_black_list': [8, 9], 'mandatory_dimension_set_list': [['C']]"));
        write(
                in,
                "cube_desc/overlap.json",
                cube.formatted("overlap", "{'mandatory_dims': ['A'], 'joint_dims': [['A', 'B', 'C']]}", ""));
        write(in, "cube_desc/cut.json", "{'name': \n");
        write(in, "model_desc/nameless.json", "{'fact_table': 'DB.F'}");

        Product.Outcome outcome = convert(in, out);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("cut.json: Not valid JSON at line 2", "nameless.json: 'name' is missing");
        assertThat(outcome.out()).contains("Not carried over: the measure pairs of capped");
        assertThat(out.resolve("m.yaml"))
                .content()
                .contains(
                        "start: 2012-01-01",
                        "auto_merge: [7 days]",
                        "retention: 90 minutes",
                        "notify_on: [finished]",
                        "approx_distinct(f.a, 0.0057453)");
        Fixture project = apply("own3", Map.of("db.f", "a int, b int, c int, d int, dt date"), out.resolve("m.yaml"));
        Function<String, List<Object>> cuboids =
                name -> Lists.transform(project.json("cuboids", name), cuboid -> cuboid.get("dimensions"));
        assertThat(cuboids.apply("capped")).containsExactlyInAnyOrder("b, a", "b, a, c, d");
        assertThat(cuboids.apply("listed"))
                .containsExactlyInAnyOrder("c", "d", "b, a", "b, a, d", "b, a, c", "b, a, c, d");
        assertThat(cuboids.apply("overlap")).containsExactlyInAnyOrder("a, d", "b, a, c", "b, a, c, d");
    }

    @Test
    void periodsComputedColumnsAndSegmentsOfKylin5(@TempDir Path in, @TempDir Path out) throws IOException {
        write(in, "model_desc/1.json", """
            {'alias': 'Five', 'fact_table': 'DB.F', 'partition_desc': {'partition_date_column': 'F.T', 'partition_date_format': 'TIMESTAMP SECOND'},
             'join_tables': [
               {'table': 'DB.H', 'join': {'type': 'LEFT', 'primary_key': ['H.K'], 'foreign_key': ['F.A'], 'non_equi_join_condition': {'op': 'AND', 'operands': [
                 {'op': 'GREATER_THAN_OR_EQUAL', 'operands': [{'value': 'F.T'}, {'value': 'H.S'}]}, {'op': 'LESS_THAN', 'operands': [{'value': 'F.T'}, {'value': 'H.E'}]}]}}},
               {'table': 'DB.H', 'alias': 'N', 'flattenable': 'normalized', 'join': {'type': 'INNER', 'primary_key': ['N.K'], 'foreign_key': ['F.A']}}],
             'computed_columns': [{'columnName': 'HALF', 'innerExpression': '`F`.`A` / 2'}, {'columnName': 'ODD', 'innerExpression': 'my_udf(`F`.`A`)'}],
             'all_named_columns': [{'id': 4, 'column': 'F.A', 'status': 'DIMENSION'}, {'id': 2, 'column': 'H.S', 'status': 'DIMENSION'}, {'id': 7, 'column': 'N.E'}, {'id': 8, 'column': 'F.GONE', 'status': 'TOMB'}],
             'all_measures': [{'name': 'H', 'function': {'expression': 'SUM', 'parameters': [{'type': 'column', 'value': 'F.HALF'}]}},
                              {'name': 'O', 'function': {'expression': 'SUM', 'parameters': [{'type': 'column', 'value': 'F.ODD'}]}},
                              {'name': 'R', 'function': {'expression': 'CORR', 'parameters': []}}, {'name': 'T', 'tomb': true}],
             'segment_config': {'auto_merge_enabled': true, 'auto_merge_time_ranges': ['WEEK', 'MONTH'], 'retention_range': {'retention_range_enabled': true, 'retention_range_number': 2, 'retention_range_type': 'YEAR'}}}""");
        write(
                in,
                "index_plan/1.json",
                "{'rule_based_index': {'dimensions': [2, 4], 'base_layout_enabled': false, 'global_dim_cap': 1, 'layout_black_list': [10001], 'aggregation_groups': [{'includes': [2, 4]}]}}");

        assertThat(convert(in, out).output())
                .contains(
                        "the computed column odd",
                        "the measure o of five",
                        "the measure r of five",
                        "layout_black_list");
        assertThat(out.resolve("five.yaml"))
                .content()
                .contains(
                        "format: epoch_seconds",
                        "auto_merge: [week, month]",
                        "retention: 2 years",
                        "f.t >= h.s AND f.t < h.e",
                        "precompute: false");
        Fixture project = apply(
                "own5",
                Map.of("db.f", "a int, t bigint", "db.h", "k int, s bigint, e bigint"),
                out.resolve("five.yaml"));
        assertThat(project.json("columns", "five"))
                .map(column -> column.get("kind") + " " + column.get("name"))
                .containsExactly("dimension h.s", "dimension a", "derived e", "measure h");
        assertThat(project.json("cuboids", "five")).hasSize(2);
    }
}
