package io.trinokylin.plugin;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.expr.Restrictions;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Measure;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.NamedExpression;
import io.trinokylin.store.model.RefreshPolicy;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Extent;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.segment.TimeSpan;
import io.trinokylin.store.time.Interval;
import io.trinokylin.store.time.TimeFormat;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Describes a cube on the {@link FakeSource}, and segments of it that have no real files. */
public final class TestCube {
    private final List<Join> joins = new ArrayList<>();
    private final List<Measure> measures = new ArrayList<>();
    private final List<List<String>> cuboids = new ArrayList<>();
    private final List<Column> derived = new ArrayList<>();
    private final List<Segment> segments = new ArrayList<>();
    private final Map<String, NamedExpression> dimensions = new LinkedHashMap<>();
    private final Map<String, Bounds> bounds = new HashMap<>();
    private Optional<RowFilter> filter = Optional.empty();
    private Optional<Interval> grace = Optional.empty();
    private String time = "dt";
    private boolean online = true;

    private static Column column(String table, String name) {
        return new Column(
                table,
                name,
                FakeSource.TABLES.get(table).get(name).getDisplayName(),
                table.equals("sales") ? "" : table);
    }

    private static Expr qualified(Offers.Offered offered, Expr expression) {
        return expression.replace(field -> Expr.Field.stored(
                offered.query().sources().get(field.table()).table().name() + "." + field.name(), field.type()));
    }

    private static ModelExpression expression(String sql) {
        Offers.Offered offered = Offers.of("SELECT max(%s) FROM sales, store".formatted(sql));
        Expr expression = qualified(
                offered,
                offered.aggregation().aggregates().getFirst().arguments().getFirst());
        return ModelExpression.of(
                sql,
                ExpressionTrees.of(expression),
                expression
                        .fields()
                        .distinct()
                        .map(field -> column(
                                field.name().split("\\.")[0], field.name().split("\\.")[1]))
                        .toList());
    }

    public TestCube join(String table, String foreign, String primary, Join.Strategy strategy) {
        return join(table, foreign, primary, strategy, Optional.empty());
    }

    public TestCube joinOnPeriod() {
        return join(
                "store",
                "store_id",
                "id",
                Join.Strategy.SNAPSHOT,
                Optional.of(new Join.Period(
                        column("sales", "dt").expression(),
                        new Join.Limit(column("store", "opened").expression(), true, false),
                        new Join.Limit(column("store", "closed").expression(), false, false))));
    }

    private TestCube join(
            String table, String foreign, String primary, Join.Strategy strategy, Optional<Join.Period> period) {
        joins.add(new Join(
                table,
                table,
                new TableName("s", table),
                Join.Kind.LEFT,
                List.of(new Join.Key(
                        column("sales", foreign).expression(),
                        column(table, primary).expression())),
                period,
                Optional.empty(),
                strategy,
                false));
        return this;
    }

    public TestCube derived(String table, String name) {
        derived.add(column(table, name));
        return this;
    }

    public TestCube cuboid(String... expressions) {
        cuboids.add(Arrays.stream(expressions)
                .map(sql -> dimensions
                        .computeIfAbsent(sql, _ -> new NamedExpression(sql, expression(sql)))
                        .expression()
                        .id())
                .toList());
        return this;
    }

    public TestCube measure(MeasureFunction function, int size, String... arguments) {
        measures.add(new Measure(
                "m" + measures.size(),
                "",
                function,
                Arrays.stream(arguments).map(TestCube::expression).toList(),
                size));
        return this;
    }

    public TestCube filter(String sql) {
        filter = Optional.of(rowFilter("sales", sql));
        return this;
    }

    private static RowFilter rowFilter(String table, String sql) {
        Offers.Offered offered = Offers.of("SELECT count(*) FROM %s WHERE %s".formatted(table, sql));
        return new RowFilter(
                sql,
                List.of(),
                offered.query().where().stream()
                        .map(condition -> Restrictions.of(
                                new Condition(qualified(offered, condition.expression()), condition.domain())))
                        .toList());
    }

    /** Joins the store on any key, with a filter of its rows or an open-ended period of the fact table's {@code ts}. */
    public TestCube joinStore(String foreign, Optional<String> where, Optional<String> periodEnd) {
        joins.add(new Join(
                "store",
                "store",
                new TableName("s", "store"),
                Join.Kind.LEFT,
                List.of(new Join.Key(expression(foreign), expression("id"))),
                periodEnd.map(end -> new Join.Period(
                        expression("ts"),
                        new Join.Limit(expression("opened"), true, false),
                        new Join.Limit(expression(end), false, end.equals("closed")))),
                where.map(sql -> rowFilter("store", sql)),
                Join.Strategy.SNAPSHOT,
                false));
        return this;
    }

    /** Gives the segments that follow a recorded range of an expression's values. */
    public TestCube ranging(String sql, long min, long max, boolean nulls) {
        bounds.put(
                Bounds.ofValues(expression(sql).id()),
                new Bounds(true, Optional.of("" + min), Optional.of("" + max), nulls));
        return this;
    }

    public TestCube cutBy(String column) {
        time = column;
        return this;
    }

    public TestCube withGracePeriod() {
        grace = Optional.of(Interval.parse("1h"));
        return this;
    }

    public TestCube offline() {
        online = false;
        return this;
    }

    /**
     * Adds a segment of a month of 2024, with the cuboids so far. A file has rows from its partition's day up to the
     * day that its name ends with, if any.
     */
    public TestCube segment(int month, String... files) {
        SavedCube cube = saved();
        LocalDateTime start = LocalDateTime.of(2024, month, 1, 0, 0);
        List<SourceFile> read = Arrays.stream(files)
                .map(version -> {
                    LocalDateTime first =
                            LocalDate.parse(FakeSource.partitionOf(version)).atStartOfDay();
                    LocalDateTime end = version.contains("..")
                            ? LocalDate.parse(version.split("\\.\\.")[1]).atStartOfDay()
                            : first.plusDays(1);
                    return new SourceFile(
                            version,
                            FakeSource.partitionOf(version),
                            new TimeSpan(Optional.of(new TimeRange(first, end)), false),
                            new Content(
                                    1_000_000,
                                    Optional.empty(),
                                    Maps.toMap(
                                            List.of(column("sales", "ts").id()),
                                            _ -> new Extent(
                                                    TimeRange.toMillis(first) * 1000,
                                                    TimeRange.toMillis(end) * 1000 - 1000,
                                                    false))));
                })
                .toList();
        Map<String, LookupVersion> lookups = joins.stream()
                .collect(toImmutableMap(
                        Join::id,
                        join -> new LookupVersion(
                                LookupVersion.versionOf(List.of("/first")),
                                FakeSource.FINGERPRINT,
                                new StoredTable(
                                        Lists.transform(cube.model().columns(join.alias()), Column::id),
                                        List.of(),
                                        List.of()),
                                Map.of())));
        segments.add(Segment.of(
                Optional.of(new TimeRange(start, start.plusMonths(1))),
                FakeSource.FINGERPRINT,
                read,
                lookups,
                Maps.toMap(
                        Lists.transform(Bucketing.of(cube.cube()), Bucketing::summaryId),
                        _ -> new StoredTable(List.of(), List.of(), List.of())),
                Map.copyOf(bounds),
                cube.cube().cuboids().stream()
                        .map(cuboid -> new StoredTable(
                                cube.target(cuboid).dimensionIds(),
                                cube.target(cuboid).stateIds(),
                                List.of(new DataFile(
                                        "d",
                                        cuboid.id(),
                                        10L << cuboid.dimensions().size(),
                                        1,
                                        OptionalLong.empty()))))
                        .toList(),
                List.of()));
        return this;
    }

    private SavedCube saved() {
        Cube cube = new Cube(
                "c",
                "",
                List.copyOf(dimensions.values()),
                Map.of(),
                derived,
                measures,
                Map.of(),
                cuboids.stream().map(Cuboid::of).toList(),
                new RefreshPolicy(grace, List.of(), Optional.empty(), Optional.empty(), false),
                Map.of());
        return new SavedCube(
                "id",
                "default",
                new Model(
                        "m",
                        "",
                        "sales",
                        new TableName("s", "sales"),
                        joins,
                        List.of(),
                        filter,
                        Optional.of(new TimeAxis(
                                column("sales", time),
                                TimeFormat.EPOCH_MILLIS,
                                Optional.empty(),
                                Optional.empty(),
                                Optional.empty())),
                        List.of(),
                        List.of(cube)),
                cube,
                online,
                Optional.empty());
    }

    public BuiltCube build() {
        return new BuiltCube(saved(), segments, List.of(), Map.of());
    }
}
