package io.trinokylin.plugin.alone;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Streams;
import com.google.inject.Inject;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.catalog.CubeView;
import io.trinokylin.plugin.catalog.SegmentView;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.Failures;
import io.trinokylin.plugin.expr.Forms;
import io.trinokylin.plugin.match.Binding;
import io.trinokylin.plugin.match.CubePlanner;
import io.trinokylin.plugin.match.NoMatch;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.query.QueryContext;
import io.trinokylin.plugin.query.StarHandle;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.scan.Arithmetic;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.plugin.scan.LookupKeys;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.store.measure.State;
import io.trinokylin.store.model.Formula;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.StoredTable;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides what to accept from Trino's own planner: little, and only where a built cube could make use of it. */
public final class PluginAlone {
    private final CubePlanner planner;
    private final LookupKeys lookupKeys;
    private final TypeManager types;
    private final Evaluator.Factory evaluators;

    @Inject
    public PluginAlone(CubePlanner planner, LookupKeys lookupKeys, TypeManager types, Evaluator.Factory evaluators) {
        this.evaluators = evaluators;
        this.planner = planner;
        this.lookupKeys = lookupKeys;
        this.types = types;
    }

    /** A part that a table plays in a cube. */
    private record Role(CubeView cube, String alias) {
        boolean uses(String column) {
            return cube.columns(alias).stream().anyMatch(used -> used.name().equals(column));
        }

        boolean canFilter(String column) {
            return alias.equals(cube.model().factAlias())
                    ? cube.cube().dimensions().stream()
                                    .flatMap(dimension -> dimension.formula().asColumn().stream())
                                    .anyMatch(
                                            used -> used.ofFact() && used.name().equals(column))
                            || cube.model().filter().stream()
                                    .flatMap(filter -> filter.columns().stream())
                                    .anyMatch(used -> used.name().equals(column))
                            || cube.model()
                                    .time()
                                    .filter(axis -> axis.column().name().equals(column))
                                    .isPresent()
                    : uses(column);
        }

        /** Returns the cube's own formulas for an expression. */
        List<Formula> formulas(Expr expression) {
            Expr named = expression.replace(field -> new Field(alias, field.name(), field.type()));
            return cube.cube().formulas().stream()
                    .filter(formula -> Forms.matches(named, formula.form()))
                    .toList();
        }
    }

    /** Returns the parts that the scanned table plays in built cubes that have every column that is read from it. */
    private static Stream<Role> roles(QueryContext context, HiveTableHandle table) {
        TableName name = HiveTables.name(table);
        return context.cubesUsing(name).stream()
                .filter(cube -> cube.saved().online() && !cube.segments().isEmpty())
                .flatMap(cube -> Stream.concat(
                                Stream.of(cube.model().factAlias())
                                        .filter(_ -> cube.model().fact().equals(name)),
                                cube.model().joins().stream()
                                        .filter(join -> join.table().equals(name))
                                        .map(Join::alias))
                        .map(alias -> new Role(cube, alias)))
                .filter(role -> table.getProjectedColumns().stream()
                        .allMatch(column ->
                                column.isBaseColumn() && (column.isPartitionKey() || role.uses(column.getName()))));
    }

    /**
     * Takes over a filter's domains.
     *
     * @param accepted whether something has been accepted before, so that the scan can no longer be Hive's own
     */
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            QueryContext context, StarHandle star, boolean accepted, Constraint constraint) {
        RawScan raw = star.raw().orElseThrow();
        Optional<List<Condition>> conditions = StarQuery.conditions(constraint.getSummary());
        if (conditions.isEmpty() || (!accepted && !isWorthFiltering(context, raw.table(), constraint))) {
            return Optional.empty();
        }
        // Hive still prunes partitions and row groups, by the expression too where it is over its own columns.
        TupleDomain<ColumnHandle> hiveDomains =
                constraint.getSummary().filter((column, _) -> column instanceof HiveColumnHandle);
        boolean hiveOnly = constraint.getAssignments().values().stream().allMatch(HiveColumnHandle.class::isInstance);
        HiveTableHandle table = context.hive()
                .applyFilter(
                        context.session(),
                        raw.table(),
                        hiveOnly
                                ? new Constraint(hiveDomains, constraint.getExpression(), constraint.getAssignments())
                                : new Constraint(hiveDomains))
                .map(result -> (HiveTableHandle) result.getHandle())
                .orElse(raw.table());
        StarHandle filtered = new StarHandle(
                star.query().filter(conditions.get()),
                star.columns(),
                Optional.of(raw.withTable(table).filter(conditions.get())));
        return accepted && filtered.equals(star) && constraint.getSummary().isAll()
                ? Optional.empty()
                : Optional.of(new ConstraintApplicationResult<>(
                        filtered,
                        TupleDomain.all(),
                        constraint.getExpression(),
                        !filtered.query().equals(star.query())));
    }

    private static boolean isWorthFiltering(QueryContext context, HiveTableHandle table, Constraint constraint) {
        List<String> columns = constraint.getSummary().getDomains().orElse(Map.of()).keySet().stream()
                .map(HiveColumnHandle.class::cast)
                .filter(column -> !column.isPartitionKey())
                .map(HiveColumnHandle::getName)
                .toList();
        return !columns.isEmpty()
                && constraint.getExpression().equals(Constant.TRUE)
                && roles(context, table).anyMatch(role -> columns.stream().allMatch(role::canFilter));
    }

    /** Returns whether each projection is a column, a widened column, or arithmetic that a cube has computed too. */
    public boolean canProject(
            QueryContext context,
            StarHandle star,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments) {
        RawScan raw = star.raw().orElseThrow();
        return raw.joins().isEmpty()
                && Exprs.from(projections, ExprColumn.variables(assignments))
                        .filter(expressions -> expressions.stream().allMatch(Arithmetic::supports)
                                && roles(context, raw.table())
                                        .anyMatch(role -> expressions.stream()
                                                .allMatch(expression -> Exprs.unwiden(expression) instanceof Field
                                                        || (!role.formulas(expression)
                                                                        .isEmpty()
                                                                && (!Failures.mayFail(expression)
                                                                        || wasComputed(
                                                                                context,
                                                                                role,
                                                                                star.query(),
                                                                                expression))))))
                        .isPresent();
    }

    /**
     * Trino hands over the arithmetic inside a CASE as if every row needed it. It is safe to take only if a build has computed it on
     * every row that the scan can give.
     */
    private boolean wasComputed(QueryContext context, Role role, StarQuery query, Expr expression) {
        CubeView cube = role.cube();
        List<Formula> formulas = role.formulas(expression);
        List<String> stored = Stream.concat(
                        formulas.stream().map(Formula::id),
                        cube.states().stream()
                                .filter(state -> !Collections.disjoint(state.arguments(), formulas))
                                .map(State::id))
                .toList();
        return role.alias().equals(cube.model().factAlias())
                && CubePlanner.attempt(
                                context,
                                cube,
                                () -> planner.segmentsOfAllRows(context, cube, query).stream()
                                        .allMatch(view -> view.segment().cuboids().stream()
                                                .anyMatch(cuboid -> !Collections.disjoint(cuboid.dimensions(), stored)
                                                        || !Collections.disjoint(cuboid.states(), stored))))
                        .orElse(false);
    }

    /**
     * Returns the joined handle with a way to scan it, if the join is a fresh cube's.
     *
     * @param joined has the raw scan of the first side
     * @param used the columns that are read from both sides
     */
    public Optional<StarHandle> join(
            QueryContext context, StarHandle joined, StarHandle lookup, Collection<ColumnHandle> used) {
        if (lookup.query().sources().size() > 1) {
            return Optional.empty();
        }
        return roles(context, joined.raw().orElseThrow().table())
                .filter(role -> role.alias().equals(role.cube().model().factAlias()))
                .flatMap(role ->
                        CubePlanner.attempt(
                                context, role.cube(), () -> join(context, role.cube(), joined, lookup, used))
                                .stream())
                .findFirst();
    }

    private StarHandle join(
            QueryContext context, CubeView cube, StarHandle joined, StarHandle lookup, Collection<ColumnHandle> used)
            throws NoMatch {
        StarQuery query = joined.query();
        RawScan raw = joined.raw().orElseThrow();
        Binding binding = Binding.of(query, cube.model());
        String relation = Integer.toString(query.sources().size() - 1);
        if (!cube.model().factAlias().equals(binding.aliases().get(ExprColumn.FIRST))
                || binding.conditions().stream().anyMatch(condition -> !isDomainFilter(condition))) {
            throw new NoMatch(
                    NoMatch.Stage.JOINS, "the join has a condition beyond the model's, which needs the planner add-on");
        }
        Join join = cube.model().join(requireNonNull(binding.aliases().get(relation)));
        Map<String, String> relations = ImmutableBiMap.copyOf(binding.aliases()).inverse();
        List<Expr> foreignKey = join.foreignKey().stream()
                .<Expr>map(column -> new Field(
                        requireNonNull(relations.get(column.alias())),
                        column.name(),
                        types.getType(TypeId.of(column.type()))))
                .toList();
        List<SegmentView> fresh = planner.freshSegments(context, cube, binding);
        if (fresh.isEmpty() || join.frozen() || !join.derivable()) {
            throw new NoMatch(
                    NoMatch.Stage.JOINS,
                    "no snapshot is known to equal %s, so the join needs the planner add-on",
                    join.table());
        }
        context.hive()
                .validateScan(context.session(), lookup.raw().orElseThrow().table());
        StoredTable snapshot = requireNonNull(
                        fresh.getLast().segment().lookups().get(join.id()))
                .snapshot();
        LookupJoin lookupJoin = LookupJoin.of(relation, join, foreignKey, cube.columns(join.alias()), snapshot, types);

        List<Condition> onLookup = lookup.query().where().stream()
                .map(condition -> condition.replace(field -> new Field(relation, field.name(), field.type())))
                .toList();
        Optional<Field> missing = Streams.concat(
                        used.stream()
                                .map(column -> ExprColumn.expressionOf(column).orElseThrow()),
                        onLookup.stream().map(Condition::expression),
                        foreignKey.stream())
                .flatMap(Expr::fields)
                .filter(field -> Stream.concat(raw.joins().stream(), Stream.of(lookupJoin))
                        .anyMatch(candidate -> candidate.relation().equals(field.relation())
                                && !candidate.columns().containsKey(field.name())))
                .findFirst();
        if (missing.isPresent()) {
            throw new NoMatch(
                    NoMatch.Stage.COLUMNS, "it lacks the dimension %s. Add it to the cube's dimensions", missing.get());
        }
        RawScan scan = new RawScan(
                raw.table(),
                raw.conditions(),
                Stream.concat(raw.joins().stream(), Stream.of(lookupJoin)).toList());
        planner.checkReadable(context, snapshot.files());
        planner.checkSnapshotsFit(evaluators
                .snapshots(context.session())
                .estimate(
                        scan.joins(),
                        Stream.concat(
                                used.stream()
                                        .map(column ->
                                                ExprColumn.expressionOf(column).orElseThrow()),
                                Stream.concat(raw.conditions().stream(), onLookup.stream())
                                        .map(Condition::expression))));
        if (binding.inner().contains(join.alias())) {
            scan = scan.filter(onLookup)
                    .filter(List.of(Condition.isTrue(LookupJoin.matched(relation))))
                    .withTable(prune(context, raw.table(), lookupJoin, onLookup));
        }
        return joined.withRaw(scan);
    }

    private static boolean isDomainFilter(Condition condition) {
        return condition.expression() instanceof Field || condition.predicate().isEmpty();
    }

    /** Does what Trino's dynamic filter would have done for the join: lets Hive skip what matches no key. */
    private HiveTableHandle prune(
            QueryContext context, HiveTableHandle table, LookupJoin join, List<Condition> onLookup) {
        if (onLookup.isEmpty()
                || join.foreignKey().size() > 1
                || !(join.foreignKey().getFirst() instanceof Field key
                        && key.relation().equals(ExprColumn.FIRST))) {
            return table;
        }
        HiveColumnHandle column = HiveTables.columns(table)
                .filter(candidate -> candidate.getName().equals(key.name()))
                .findFirst()
                .orElseThrow();
        Domain keys = lookupKeys.matching(context.session(), join, onLookup);
        return keys.isNone()
                ? table
                : HiveTables.filter(
                        context.hive(), context.session(), table, TupleDomain.withColumnDomains(Map.of(column, keys)));
    }
}
