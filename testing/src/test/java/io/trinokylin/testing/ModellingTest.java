package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

class ModellingTest {
    private static Fixture create(String name) {
        Fixture shop = new Fixture(name);
        shop.hive("""
                CREATE TABLE sales WITH (partitioned_by = ARRAY['ym']) AS SELECT orderkey, CAST(custkey % 40 AS integer) buyer, nullif(custkey % 31, 5) seller, CAST(orderstatus AS varchar) status,
                  CAST(totalprice AS decimal(12, 2)) price, shippriority + orderkey % 5 qty, orderdate, date_format(orderdate, '%Y-%m') ym
                FROM tpch.tiny.orders WHERE orderdate < DATE '1992-04-01'""");
        shop.hive(
                "CREATE TABLE account AS SELECT custkey id, CAST(mktsegment AS varchar) segment, nationkey, CAST(name AS varchar) name FROM tpch.tiny.customer WHERE custkey < 36");
        shop.hive(
                "CREATE TABLE nation AS SELECT nationkey, CAST(name AS varchar) country, regionkey FROM tpch.tiny.nation WHERE nationkey <> 13");
        return shop;
    }

    private static void check(Fixture shop, String model, String cube, Runnable check) {
        shop.checkBeforeAndAfterMerge(
                "c",
                "model: m\npartition: {column: ym}\n" + (model.contains("fact:") ? "" : "fact: $.sales\n") + model
                        + "\ncubes:\n- name: c\n" + cube.indent(2),
                check);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void snowflakesAliasesAndDerivedDimensions() {
        Fixture shop = create("snowflake");
        String joins = """
                joins:
                - {table: $.account, alias: b, type: left, condition: buyer = b.id}
                - {table: $.account, alias: s, condition: seller = s.id}
                - {table: $.nation, type: left, condition: b.nationkey = nation.nationkey}""";
        check(
                shop,
                joins,
                "dimensions: [buyer, s.segment, status]\nderived: [b.segment, country]\nmeasures: {total: sum(price)}",
                () -> {
                    shop.assertCube("""
                    SELECT s.segment, b.segment, country, sum(price) FROM sales JOIN account s ON s.id = seller LEFT JOIN account b ON b.id = buyer
                    LEFT JOIN nation ON b.nationkey = nation.nationkey GROUP BY 1, 2, 3""");
                    shop.assertCube(
                            "SELECT lower(country), id, count(*) FROM nation n, account a, sales WHERE a.id = buyer AND a.nationkey = n.nationkey AND segment <> 'BUILDING' GROUP BY 1, 2");
                    shop.assertCubeInBothModes(
                            "SELECT segment, sum(price) FROM sales JOIN account ON id = buyer WHERE status = 'F' GROUP BY 1");
                    shop.assertCube(
                            "SELECT segment, count(*) FROM sales JOIN account ON id = buyer WHERE buyer = 7 GROUP BY 1");
                });
        shop.replace("nation", "SELECT nationkey, reverse(country) country, regionkey FROM nation");
        String derived =
                "SELECT country, count(*) FROM sales JOIN account ON id = buyer JOIN nation USING (nationkey) GROUP BY 1";
        shop.assertJoinedLive(derived, "nation");
        assertThat(shop.sourceRows("sync")).isZero();
        shop.assertCube(derived);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aFilterIsUsedOnlyWhereTheQueryImpliesIt() {
        Fixture shop = create("filtered");
        check(
                shop,
                "filter: qty > 1 AND buyer < 30 AND orderkey % 3 <> seller AND year(orderdate) = 1992",
                "dimensions: [buyer]\nmeasures: {total: sum(price)}",
                () -> {
                    String where =
                            " FROM sales WHERE seller <> orderkey % 3 AND year(orderdate) = 1992 AND qty > 1 AND ";
                    shop.assertCube("SELECT sum(price)" + where + "buyer < 30");
                    shop.assertCube("SELECT buyer, sum(price)" + where + "buyer BETWEEN 3 AND 9 GROUP BY 1");
                    shop.assertCube(
                            "SELECT buyer, sum(price) FROM kylin_models.\"filtered.m\" GROUP BY 1",
                            shop.hive("SELECT CAST(buyer AS bigint), sum(price)" + where + "buyer < 30 GROUP BY 1"));
                    shop.assertHive("SELECT sum(price)" + where + "buyer < 31", "does not imply");
                    shop.assertHive("SELECT sum(price)" + where + "buyer < 30 AND qty > 2", "lacks the dimension qty");
                    shop.assertHive("SELECT sum(price) FROM sales", "does not imply");
                });
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void computedColumnsMatchByExpressionAndByName() {
        Fixture shop = create("computed");
        String computed =
                "computed_columns:\n  amount: price * qty\n  size: CASE WHEN amount > 200000 THEN 'large' ELSE 'small' END\n  weekday: day_of_week(orderdate)";
        check(shop, computed, """
                dimensions: [size, {name: weekday, display_name: Day of week, note: 1 is Monday}]
                measures:
                  total: {expression: sum(amount), display_name: Turnover}""", () -> {
            String sql =
                    "SELECT if(qty * price > 200000, 'large', 'small'), day_of_week(orderdate), sum(qty * price) FROM sales GROUP BY 1, 2";
            shop.assertCube(sql);
            shop.assertCube(
                    "SELECT size, weekday, sum(amount) FROM kylin_models.\"computed.m\" GROUP BY 1, 2", shop.hive(sql));
            shop.assertCubeInBothModes("SELECT sum(price * qty) FROM sales");
            shop.assertRight("SELECT price * qty FROM sales");
        });
        assertThat(shop.json("columns", "c"))
                .extracting(column -> column.get("display_name"))
                .containsExactly("", "Day of week", "Turnover");
        assertThat(shop.kylin(Mode.STOCK, "DESCRIBE kylin_models.\"computed.m\""))
                .contains(List.of("weekday", "bigint", "", "Day of week: 1 is Monday"));
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void viewsAreFactsAndLookupsAndRedefiningOneMakesItStale() {
        Fixture shop = create("views");
        shop.kylin(Mode.ADD_ON, "CREATE VIEW open_sales AS SELECT s.*, price * 2 doubled FROM sales s WHERE qty > 0");
        shop.kylin(
                Mode.ADD_ON,
                "CREATE VIEW orders AS SELECT buyer who, upper(status) state, doubled, now() seen, ym FROM open_sales");
        shop.kylin(Mode.ADD_ON, "CREATE VIEW people AS SELECT id, lower(segment) kind FROM account WHERE id > 2");
        String sql = "SELECT state, kind, sum(doubled) FROM orders JOIN people ON who = id GROUP BY 1, 2";
        Supplier<List<List<Object>>> raw = () -> shop.query(Mode.ADD_ON, "kylin", "off", sql);
        check(
                shop,
                "fact: $.orders\njoins: [{table: $.people, condition: who = id}]",
                "dimensions: [state, kind]\nmeasures: {total: sum(doubled)}",
                () -> shop.assertCube(sql, raw.get()));

        shop.kylin(
                Mode.ADD_ON,
                "CREATE OR REPLACE VIEW open_sales AS SELECT s.*, price * 2 doubled FROM sales s WHERE qty >= 0");
        Fixture.assertSameRows(sql, shop.kylin(Mode.ADD_ON, sql), raw.get());
        assertThat(shop.attempt("status").out()).contains("view views.open_sales was redefined");
        shop.run("sync");
        shop.assertCube(sql, raw.get());

        shop.kylin(Mode.ADD_ON, "CREATE VIEW totals AS SELECT ym, count(*) n FROM sales GROUP BY 1");
        shop.hive("CREATE VIEW elsewhere AS SELECT * FROM sales");
        Map.of("totals", "aggregates its rows", "elsewhere", "reads from another catalog")
                .forEach((view, reason) -> assertThat(shop.attempt(
                                        "apply",
                                        shop.file(
                                                "model: x\nfact: $." + view + "\ncubes: [{name: x, dimensions: [ym]}]"))
                                .err())
                        .contains(reason));
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aJoinOnAPeriodMustBeRepeatedExactly() {
        Fixture shop = create("periods");
        shop.hive("""
                CREATE TABLE history AS SELECT id, tier, valid_from, valid_to FROM account, (VALUES
                ('old', DATE '1992-01-10', DATE '1992-02-10'), ('new', DATE '1992-02-10', DATE '1993-01-01')) t(tier, valid_from, valid_to)""");
        check(
                shop,
                "joins: [{table: $.history, type: left, condition: buyer = id AND orderdate >= valid_from AND valid_to > orderdate}]",
                "dimensions: [tier]\nmeasures: {total: sum(price)}",
                () -> {
                    for (String type : List.of("LEFT", "INNER")) {
                        shop.assertCube(
                                "SELECT tier, sum(price) FROM sales " + type
                                        + " JOIN history ON id = buyer AND valid_from <= orderdate AND orderdate < valid_to GROUP BY 1");
                    }
                    shop.assertCube("SELECT sum(price) FROM sales");
                    shop.assertHive(
                            "SELECT tier, sum(price) FROM sales JOIN history ON id = buyer AND valid_from <= orderdate AND orderdate <= valid_to GROUP BY 1",
                            "lacks the dimension buyer");
                });
        shop.hive("INSERT INTO history VALUES (4, 'odd', DATE '1992-12-31', DATE '1994-01-01')");
        assertThat(shop.attempt("sync").err()).contains("id = 4 and periods that overlap");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aToManyJoinMultipliesRowsAndCannotBeLeftOut() {
        Fixture shop = create("to_many");
        shop.hive(
                "CREATE TABLE tags AS SELECT id, tag FROM account, UNNEST(ARRAY['a', 'a', 'b']) t(tag) WHERE id % 3 > 0 OR tag = 'b'");
        check(
                shop,
                "joins: [{table: $.tags, relation: to_many, condition: buyer = id}]",
                "dimensions: [tag, status]\nmeasures: {total: sum(price)}",
                () -> {
                    shop.assertCube("SELECT tag, count(*), sum(price) FROM sales JOIN tags ON id = buyer GROUP BY 1");
                    shop.assertCube("SELECT sum(price) FROM sales LEFT JOIN tags ON id = buyer");
                    shop.assertHive("SELECT sum(price) FROM sales", "multiplied by the join");
                });
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aJoinThatIsNotPrecomputedOutlivesChangesToItsLookup() {
        Fixture shop = create("at_query");
        String sql = "SELECT segment, sum(price) FROM sales JOIN account ON id = buyer GROUP BY 1";
        check(
                shop,
                "joins: [{table: $.account, precompute: false, condition: buyer = id}]",
                "dimensions: [buyer, status]\nderived: [segment]\nmeasures: {total: sum(price)}",
                () -> {
                    shop.assertCubeInBothModes(sql);
                    shop.assertCube("SELECT status, count(*) FROM sales JOIN account ON id = buyer GROUP BY 1");
                });
        shop.replace("account", "SELECT * FROM account WHERE id > 9");
        shop.assertJoinedLive(sql, "account");
        assertThat(shop.sourceRows("sync")).isZero();
        shop.assertCube(sql);
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aLookupPastTheLimitNeedsAJoinWithoutASnapshot() {
        Fixture shop = create("no_snapshot");
        shop.run("settings", "max_lookup_rows=10");
        shop.apply(
                "model: m\nfact: $.sales\njoins: [{table: $.account, condition: buyer = id}]\ncubes: [{name: c, dimensions: [segment]}]");
        assertThat(shop.attempt("build", "c").err())
                .contains("has 35 rows, and a snapshot holds at most 10")
                .contains("snapshot: false");
        String sql = "SELECT segment, sum(price) FROM sales JOIN account ON id = buyer GROUP BY 1";
        check(
                shop,
                "joins: [{table: $.account, snapshot: false, condition: buyer = id}]",
                "dimensions: [segment]\nmeasures: {total: sum(price)}",
                () -> shop.assertCube(sql));
        shop.hive("INSERT INTO account VALUES (38, 'NEW', 1, 'x')");
        shop.assertHive(sql, "has changed");
        shop.run("sync");
        shop.assertCube(sql);
        shop.hive("INSERT INTO account VALUES (38, 'NEW', 1, 'x')");
        assertThat(shop.attempt("sync").err()).contains("2 rows have id = 38");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void anExtendedColumnGoesWithItsHostInEverySegment() {
        Fixture shop = create("extended");
        check(
                shop,
                "computed_columns: {label: \"'#' || CAST(seller AS varchar)\"}",
                "dimensions: [status, seller]\nextended: {label: seller}\nshard_by: seller",
                () -> shop.assertCube(
                        "SELECT '#' || CAST(seller AS varchar), count(*) FROM sales WHERE seller > 3 GROUP BY 1"));
        assertThat(shop.json("cuboids", "c"))
                .extracting(cuboid -> cuboid.get("dimensions"))
                .containsExactlyInAnyOrder("seller, status, label", "status", "seller, label");

        // Within each month the pair is consistent.
        shop.apply(
                "model: x\nfact: $.sales\npartition: {column: ym}\ncubes: [{name: x, dimensions: [status], extended: {ym: status}}]");
        assertThat(shop.attempt("build", "x", "--segment-size", "month").err())
                .contains("Extended column ym does not depend on status: it has 2 values where status = F");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void tableIndexesAnswerDetailQueriesAndWhatNoCuboidCovers() {
        Fixture shop = create("indexed");
        String cube =
                "dimensions: [status, segment]\nmeasures: {total: sum(price)}\nbase_table_index: true\ntable_indexes: [[seller, qty, orderdate]]";
        check(shop, "joins: [{table: $.account, condition: buyer = id}]", cube, () -> {
            shop.assertCube("SELECT qty, seller + 1 FROM sales WHERE seller < 9");
            shop.assertCube(
                    "SELECT segment, price FROM sales JOIN account ON id = buyer WHERE status = 'F' ORDER BY 2 LIMIT 9");
            shop.assertCube("SELECT seller, avg(qty), max(orderdate), count(DISTINCT qty) FROM sales GROUP BY 1");
            shop.assertCube("SELECT status, sum(price) FROM sales WHERE price > 100000 GROUP BY 1");
            assertThat(shop.explain(Mode.ADD_ON, "SELECT sum(price) FROM sales"))
                    .contains("cuboid=[status]");
            shop.assertHive("SELECT orderkey FROM sales WHERE seller = 3", "lacks the dimension orderkey");
        });
    }
}
