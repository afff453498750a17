package io.trinokylin.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded rows, models and queries for a small shop. */
final class QueryGenerator {
    static final List<String> DIMENSIONS = List.of("mode", "flag", "size", "dt", "region", "tier");

    private static final List<String> KEYS = List.of(
            "mode",
            "flag",
            "size",
            "dt",
            "region",
            "tier",
            "length(mode)",
            "size / 2",
            "date_trunc('week', dt)",
            "coalesce(region, mode)",
            "if(size > 1, mode, 'small')",
            "nullif(tier, 2)");
    private static final List<String> CONDITIONS = List.of(
            "mode = 'a'",
            "mode IN ('', 'é', NULL)",
            "mode IS NULL",
            "mode LIKE '%a%'",
            "flag",
            "NOT flag",
            "size <> 0",
            "size BETWEEN -1 AND 2",
            "size IS DISTINCT FROM 1",
            "dt >= DATE '2024-01-04'",
            "dt < DATE '2024-01-06'",
            "dt IS NULL",
            "day(dt) % 2 = 0",
            "region <> 'west'",
            "region IS NULL",
            "tier > size",
            "(flag OR tier = 1)",
            "size NOT IN (1, 2)");
    private static final List<String> AGGREGATES = List.of(
            "count(*)",
            "count(qty)",
            "sum(qty)",
            "avg(qty)",
            "min(qty)",
            "max(price)",
            "sum(price)",
            "avg(price)",
            "count(DISTINCT buyer)",
            "count(DISTINCT mode)",
            "sum(size)",
            "min(region)",
            "max(dt)",
            "count_if(flag)",
            "bool_or(flag)",
            "sum(if(flag, qty))",
            "sum(CASE WHEN size > 0 THEN price ELSE 0 END)",
            "count(1)",
            "sum(2)");
    /** These follow from the measures, without being any of them. */
    private static final List<String> IMPLIED = List.of(
            "sum(qty * 3 - 1)",
            "sum(coalesce(qty, 0))",
            "sum(coalesce(price, 2))",
            "sum(CAST(price AS decimal(38, 6)))",
            "sum(CAST(qty AS double))",
            "avg(-price)",
            "sum(qty * size)",
            "sum(price * tier)",
            "sum(qty + size)",
            "count(qty + 1)",
            "count_if(qty IS NULL)",
            "sum(if(price IS NULL, size))",
            "count_if(qty > 0)",
            "sum(if(qty > 0 AND flag, 2, 1))",
            "max(price * 2 + 1)",
            "max(7 - qty)",
            "sum(DISTINCT size)",
            "avg(DISTINCT tier)",
            "count(DISTINCT id)",
            "count(DISTINCT CAST(buyer AS varchar))",
            "count(DISTINCT 'b' || CAST(buyer AS varchar))",
            "variance(size)");

    /** Only a measure can apply these, and only to some aggregates. */
    private static final List<String> MEASURE_CONDITIONS =
            List.of("qty IS NOT NULL", "price IS NULL", "qty > 0", "price < 100000");

    /** Each has what is joined around the fact table, or asked of it, and then parts that read the other side. */
    private static final List<List<String>> OUTSIDE = List.of(
            List.of(
                    "join JOIN (VALUES 'a', 'a', 'é') v(m) ON m = mode",
                    "aggregate count(DISTINCT m)",
                    "aggregate min(m)"),
            List.of("join LEFT JOIN (VALUES 1, 2, 2) w(s) ON s = size", "aggregate sum(s)", "aggregate sum(price * s)"),
            List.of(
                    "join JOIN tpch.tiny.region r ON r.regionkey > size",
                    "aggregate sum(qty * regionkey)",
                    "aggregate count(DISTINCT regionkey)"),
            List.of("join JOIN sizes ON label_size = size", "aggregate sum(if(label_size > 1, qty, label_size))"),
            List.of(
                    "join RIGHT JOIN (VALUES 1, 2, 2, 5, NULL) w(s) ON s = size AND flag",
                    "aggregate count(s)",
                    "aggregate sum(coalesce(qty, s))"),
            List.of("join FULL JOIN sizes ON label_size = size + 1", "aggregate avg(label_size * 1.0)"),
            List.of(
                    "join RIGHT JOIN (VALUES DATE '2024-01-03', DATE '2024-01-05', DATE '2024-02-01') spine(d) ON dt BETWEEN d - INTERVAL '2' DAY AND d",
                    "aggregate max(d)"),
            List.of("join JOIN (VALUES 1, NULL) w(s) ON s IS NOT DISTINCT FROM size"),
            List.of("join JOIN (SELECT id other FROM store WHERE tier > 1) ON other = size + 1"),
            List.of("join CROSS JOIN UNNEST(sequence(0, size)) u(n)", "aggregate sum(n)"),
            List.of("join JOIN plans ON plan_store = store_id + 1 AND dt >= since AND (until IS NULL OR dt < until)"),
            List.of(
                    "join JOIN plans ON plan_store = store_id + 1 AND dt >= since AND dt < coalesce(until, DATE '2024-01-08')"),
            List.of(
                    "join JOIN plans ON plan_store = store_id + 1 AND dt >= since AND dt < coalesce(until, DATE '9999-12-31')"),
            List.of("where NOT EXISTS (SELECT 1 FROM sizes WHERE label_size = size)"),
            List.of("where NOT EXISTS (SELECT 1 FROM sizes WHERE label_size > size)"),
            List.of("where size NOT IN (SELECT label_size FROM sizes)"),
            List.of("union SELECT * FROM facts WHERE flag"),
            List.of("union SELECT * FROM facts WHERE buyer > 0"));

    /** The view of one model, and a part of every query. */
    static final String FACTS = "SELECT sales.*, id, region, tier FROM %1$ssales %2$s %1$sstore ON store_id = id";

    /** These divide by zero where the size is 0. Each of the guards keeps those rows, or the column, from the query. */
    private static final List<String> FALLIBLE =
            List.of("sum(100 / size)", "max(7 % size)", "count(DISTINCT 10 / size)");

    private static final List<List<String>> GUARDS = List.of(
            List.of(),
            List.of("where size <> 0"),
            List.of("key size", "having size <> 0"),
            List.of("key size", "having abs(size) > 0"),
            List.of("join JOIN sizes ON label_size = size"),
            List.of("where size IN (SELECT label_size FROM sizes)"),
            List.of("drop "));

    /** A query as parts, any of which can be left out. Each part starts with its kind. */
    record Query(String join, String grouping, List<String> parts) {
        String sql() {
            List<String> keys = of("key ");
            List<String> columns =
                    Stream.concat(keys.stream(), of("aggregate ").stream()).toList();
            List<String> names = IntStream.range(0, columns.size())
                    .mapToObj(index -> "c" + index)
                    .toList();
            boolean drops = !of("drop ").isEmpty() && columns.size() > 1;
            String facts = FACTS.formatted("", join) + clause(" AND ", " AND ", of("on "));
            String select = "SELECT " + String.join(", ", columns)
                    + " FROM (WITH facts AS (%s) TABLE facts%s) "
                            .formatted(facts, clause(" UNION ALL ", " UNION ALL ", of("union ")))
                    + String.join(" ", of("join "))
                    + clause(" WHERE ", " AND ", of("where "))
                    + (keys.isEmpty()
                            ? ""
                            : " GROUP BY "
                                    + (DIMENSIONS.containsAll(keys) ? grouping : "%s")
                                            .formatted(String.join(", ", keys)))
                    + (keys.contains("size") ? clause(" HAVING ", " AND ", of("having ")) : "");
            if (!of("groups ").isEmpty()) {
                return "SELECT %s FROM (%s) t(%s)"
                        .formatted(of("groups ").getFirst(), select, String.join(", ", names));
            }
            int width = columns.size() - (drops ? 1 : 0);
            // A LIMIT needs an order without ties, or either of two rows could be right.
            List<String> order = of("order ").stream()
                    .flatMap(direction -> Stream.concat(
                            Stream.of(width + " " + direction),
                            IntStream.range(1, of("limit ").isEmpty() ? 1 : width)
                                    .mapToObj(Integer::toString)))
                    .toList();
            return (drops
                            ? "SELECT %s FROM (%s) t(%s)"
                                    .formatted(
                                            String.join(", ", names.subList(0, width)),
                                            select,
                                            String.join(", ", names))
                            : select)
                    + clause(" ORDER BY ", ", ", order)
                    + (order.isEmpty() ? "" : clause(" LIMIT ", "", of("limit ")));
        }

        private static String clause(String keyword, String separator, List<String> items) {
            return items.isEmpty() ? "" : keyword + String.join(separator, items);
        }

        List<String> of(String kind) {
            return parts.stream()
                    .filter(part -> part.startsWith(kind))
                    .map(part -> part.substring(kind.length()))
                    .toList();
        }

        Stream<Query> smaller() {
            return parts.stream()
                    .map(dropped -> new Query(
                            join,
                            grouping,
                            parts.stream().filter(part -> !part.equals(dropped)).toList()))
                    .filter(query -> !query.of("aggregate ").isEmpty());
        }
    }

    /**
     * One way to model the shop.
     *
     * @param grown the same model with more in it
     */
    record Models(String first, String grown) {}

    private final Random random;

    QueryGenerator(Random random) {
        this.random = random;
    }

    String columns() {
        return "store_id %s, mode varchar, flag boolean, size %s, qty bigint, price decimal(%s, 3), buyer %s, dt date"
                .formatted(
                        pick("integer", "bigint"),
                        pick("smallint", "integer", "bigint"),
                        pick("9", "25"),
                        pick("integer", "bigint"));
    }

    String insert(int rows) {
        return Stream.generate(() -> String.join(
                        ", ",
                        pick("1", "2", "3", "4", "NULL"),
                        pick("'a'", "'A'", "'a '", "''", "'é'", "NULL"),
                        pick("true", "false", "NULL"),
                        pick("-1", "0", "1", "2", "7", "NULL"),
                        pick("NULL", "0", Long.toString(random.nextLong(-1L << 40, 1L << 40))),
                        pick("NULL", "0.001", "-0.002", random.nextInt(99_999) + ".125"),
                        pick("NULL", Integer.toString(random.nextInt(-20, 20))),
                        random.nextInt(9) == 0 ? "NULL" : "DATE '2024-01-0" + random.nextInt(1, 10) + "'"))
                .limit(rows)
                .collect(joining("), (", "INSERT INTO sales VALUES (", ")"));
    }

    /**
     * The growth offers new ways to old answers, which are not built, or lie in cuboids that lack the other columns.
     */
    Models models() {
        boolean derived = random.nextBoolean();
        boolean ofView = random.nextInt(4) == 0;
        String dimensions = derived ? "mode, flag, size, dt, store_id" : String.join(", ", DIMENSIONS);
        String template = """
                model: m
                fact: $.%s
                joins: [%s{table: $.plans, type: left, condition: plan_store = store_id + 1 AND dt >= since AND (dt < until OR until IS NULL)}@joins]
                partition: {column: dt}
                cubes:
                - name: c
                  dimensions: [%s@dimensions]
                  derived: [%s]
                  base_cuboid: false
                  cuboids: [[%s], [size, mode]@cuboids]
                  aggregation_groups: [%s]
                  measures: {a: avg(qty), b: min(qty), c: avg(price), d: max(price), e: count(DISTINCT buyer), f: 'top_n(sum(qty), buyer, 50)',
                               t: 'top_n(count(*), buyer, 50)', u: count_if(qty > 0), v: "count(DISTINCT 'b' || CAST(buyer AS varchar))"@measures}
                @cubes""".formatted(
                ofView ? "wide" : "sales",
                ofView
                        ? ""
                        : "{table: $.store, condition: store_id = id, type: %s, %s}, "
                                .formatted(
                                        pick("inner", "left"),
                                        (derived ? "precompute: " : "snapshot: ") + pick("true", "true", "false")),
                dimensions,
                derived ? "region, tier" : "",
                dimensions,
                pick(
                        "{includes: [mode, flag, size, dt], dimension_cap: 1}",
                        "{includes: [mode, flag, dt], dimension_cap: 2}",
                        "{includes: [mode, flag, size, dt], mandatory: [dt], joints: [[mode, flag]]}"));
        return new Models(
                template.replaceAll("@\\w+", ""),
                template.replace("@joins", pick("", ", {table: $.sizes, condition: size = label_size, type: left}"))
                        .replace("@dimensions", ", qty, price, buyer")
                        .replace("@cuboids", ", [qty], [price, buyer]")
                        .replace(
                                "@measures",
                                pick(
                                        ", g: sum(size), h: count(DISTINCT mode)",
                                        ", g: max(dt), h: bool_or(flag), i: 'top_n(sum(qty), buyer, 500)'"))
                        .replace("@cubes", pick("", "- {name: d, dimensions: [flag], measures: {q: sum(qty)}}")));
    }

    /** Returns a query, of which the given share have a further join, subquery or union. */
    Query query(double joining) {
        List<String> parts = new ArrayList<>();
        some(CONDITIONS, random.nextInt(3)).forEach(condition -> parts.add("where " + condition));
        if (random.nextInt(10) == 0) {
            parts.addAll(List.of(
                    "key buyer",
                    "aggregate " + pick("sum(qty)", "count(*)") + filter(2),
                    "order DESC",
                    "limit " + pick("3", "20", "45")));
            return new Query("LEFT JOIN", "%s", parts);
        }
        if (random.nextInt(25) == 0) {
            parts.addAll(List.of(
                    "key " + pick("buyer", "mode"), "aggregate count(*)", "groups " + pick("count(*)", "count(c0)")));
            return new Query("LEFT JOIN", "%s", parts);
        }
        some(MEASURE_CONDITIONS, random.nextInt(15) == 0 ? 1 : 0).forEach(condition -> parts.add("where " + condition));
        some(CONDITIONS, random.nextInt(8) == 0 ? 1 : 0).forEach(condition -> parts.add("on " + condition));
        some(KEYS, random.nextInt(3)).forEach(key -> parts.add("key " + key));
        int implied = random.nextInt(2);
        Stream.concat(some(AGGREGATES, 1 - implied + random.nextInt(3)), some(IMPLIED, implied))
                .forEach(call -> parts.add("aggregate " + call + filter(5)));
        if (random.nextInt(6) == 0) {
            some(FALLIBLE, 1).forEach(call -> parts.add("aggregate " + call));
            parts.addAll(GUARDS.get(random.nextInt(GUARDS.size())));
        } else if (random.nextDouble() < joining) {
            List<String> outside = OUTSIDE.get(random.nextInt(OUTSIDE.size()));
            outside.stream()
                    .filter(part -> !part.startsWith("aggregate ") || random.nextBoolean())
                    .forEach(parts::add);
        }
        // Averages of integers and variances are doubles, whose last digits could change their order.
        if (random.nextInt(3) == 0
                && parts.stream().noneMatch(part -> part.matches(".*(avg\\(qty|avg\\(DISTINCT|variance).*"))) {
            parts.add("order " + pick("ASC", "DESC", "ASC NULLS FIRST", "DESC NULLS FIRST"));
            some(List.of("limit 1", "limit 4"), random.nextInt(2)).forEach(parts::add);
        }
        return new Query(
                pick("JOIN", "LEFT JOIN"),
                pick("%s", "%s", "ROLLUP (%s)", "CUBE (%s)"),
                parts.stream().distinct().toList());
    }

    private String filter(int oneIn) {
        return random.nextInt(oneIn) == 0 ? " FILTER (WHERE " + pick(CONDITIONS.toArray(String[]::new)) + ")" : "";
    }

    private Stream<String> some(List<String> choices, int count) {
        return random.ints(0, choices.size()).distinct().limit(count).mapToObj(choices::get);
    }

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
