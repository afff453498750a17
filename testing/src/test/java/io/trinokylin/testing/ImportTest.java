package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import io.trinokylin.store.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Kylin's metadata as model files. Apache Kylin's own samples are read from beside the checkout, where they are there.
 */
class ImportTest {
    private static final Path SAMPLES =
            Path.of(System.getProperty("kylin.samples", System.getProperty("checkout") + "/../shared/kylin/samples"));
    private static final ObjectMapper JSON = new ObjectMapper();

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

    private static Map<String, String> tables(Path root) throws IOException {
        if (Files.notExists(root.resolve("table"))) {
            return Map.of(
                    "tpch.orders",
                    "o_orderkey bigint, o_custkey bigint, o_orderstatus varchar, o_totalprice double, o_orderdate date",
                    "tpch.customer",
                    "c_custkey bigint, c_name varchar, c_address varchar, c_nationkey bigint, c_phone varchar, c_acctbal double, c_mktsegment varchar, c_comment varchar");
        }
        Map<String, String> tables = new HashMap<>();
        for (Path file : MoreFiles.listFiles(root.resolve("table"))) {
            JsonNode table = JSON.readTree(file.toFile());
            tables.put(
                    (table.path("database").asText() + "." + table.path("name").asText()).toLowerCase(ENGLISH),
                    Streams.stream(table.path("columns"))
                            .map(column -> Sql.identifier(column.path("name").asText()) + " "
                                    + column.path("datatype").asText().replaceAll("string|varchar.*", "varchar"))
                            .collect(joining(", ")));
        }
        return tables;
    }

    /** The counts are those of Kylin's rules. A top_n adds one cuboid of totals. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        kylin3/sales | kylin_sales_model                | kylin_sales_cube 18 6 162
        kylin4/sales | kylin_sales_model                | kylin_sales_cube 18 8 161
        kylin3/test  | ssb                              | ssb 11 4 128, ssb_cube1 8 4 32, ssb_cube2 8 4 32, ssb_cube3 8 3 32
        kylin3/test  | test_kylin_inner_join_model_desc | test_kylin_cube_with_slr_desc 9 5 31, test_kylin_cube_without_slr_desc 10 5 21
        kylin5/ssb   | sample_ssb                       | sample_ssb 26 1 10
        kylin5/tpch  | orders_join_customer             | orders_join_customer 8 3 2
        """)
    void everySampleImports(String sample, String model, String cubes, @TempDir Path out) throws IOException {
        Assumptions.assumeTrue(Files.exists(SAMPLES), "Kylin's samples are not here");
        convert(SAMPLES, out).output();
        Fixture project = apply(
                (sample + "_" + model.substring(0, 3)).replace('/', '_'),
                tables(SAMPLES.resolve(sample)),
                out.resolve(sample).resolve(model + ".yaml"));
        assertThat(project.json("cubes").stream()
                        .map(cube -> Joiner.on(' ')
                                .join(
                                        cube.get("name"),
                                        cube.get("dimensions"),
                                        cube.get("measures"),
                                        cube.get("cuboids")))
                        .collect(joining(", ")))
                .isEqualTo(cubes);
    }

    @Test
    void theSalesSampleBuildsAndAnswers(@TempDir Path out) throws IOException {
        Assumptions.assumeTrue(Files.exists(SAMPLES), "Kylin's samples are not here");
        Path sample = SAMPLES.resolve("kylin4/sales");
        assertThat(convert(sample, out).output()).contains("kylin.query.spark.pool", "seller_cnt_hll is a sketch");
        apply("sales", tables(sample), out.resolve("kylin_sales_model.yaml"));
        Fixture sales = Fixture.existing("sales_default");
        for (String table :
                List.of("kylin_sales", "kylin_cal_dt", "kylin_category_groupings", "kylin_account", "kylin_country")) {
            boolean fact = table.equals("kylin_sales");
            List<String> values = new ArrayList<>();
            for (List<Object> column : sales.hive("DESCRIBE " + table)) {
                boolean key = column.getFirst().toString().matches("cal_dt|leaf_categ_id|site_id|account_id|country");
                String number = fact
                        ? (column.getFirst().toString().matches(".*(site|categ).*")
                                ? "n % 11"
                                : "n * n % " + (13 + values.size()))
                        : key ? "n" : "n % " + (2 + values.size() % 5);
                values.add(
                        column.get(1).equals("date")
                                ? "date_add('day', %s, DATE '2012-01-25')".formatted(number)
                                : "CAST(%s AS %s)".formatted(number, column.get(1)));
            }
            sales.hive("INSERT INTO %s SELECT %s FROM UNNEST(sequence(0, %d)) t(n)"
                    .formatted(table, String.join(", ", values), fact ? 2000 : 19));
        }
        Fixture.existing("sales").run("build", "kylin_sales_cube");
        for (String sql : List.of(
                "SELECT part_dt, sum(price), count(DISTINCT item_id) FROM kylin_sales GROUP BY 1",
                "SELECT week_beg_dt, meta_categ_name, user_defined_field1, sum(price), count(*) FROM kylin_sales s JOIN kylin_cal_dt ON part_dt = cal_dt JOIN kylin_category_groupings g ON s.leaf_categ_id = g.leaf_categ_id AND lstg_site_id = site_id GROUP BY 1, 2, 3",
                "SELECT c.name, sum(a.account_buyer_level) FROM kylin_sales JOIN kylin_account a ON buyer_id = account_id JOIN kylin_country c ON account_country = country WHERE lstg_format_name <> '1' GROUP BY 1",
                "SELECT seller_id, sum(price) FROM kylin_sales GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3")) {
            assertThat(sales.hive(sql)).hasSizeGreaterThan(1);
            sales.assertCube(sql);
        }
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
