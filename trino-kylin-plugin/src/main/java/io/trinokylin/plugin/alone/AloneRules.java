package io.trinokylin.plugin.alone;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.Constant;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeId;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.Failures;
import io.trinokylin.plugin.match.Binding;
import io.trinokylin.plugin.planning.Attempts;
import io.trinokylin.plugin.planning.CubePlanner;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.scan.Arithmetic;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.plugin.source.ColumnExpressions;
import io.trinokylin.plugin.source.SourceFormat;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.StoredTable;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides what to accept from Trino's own planner: little, and only where a built cube could make use of it. */
public record AloneRules(
        QueryContext context, CubePlanner planner, Evaluator.Factory evaluators, ColumnExpressions columns) {
    /** A table as one cube's fact table, or as one of its lookups. */
    private record TableUse(BuiltCube cube, String alias) {
        boolean isFact() {
            return alias.equals(cube.model().factAlias());
        }

        boolean uses(String column) {
            return cube.columns(alias).stream().anyMatch(used -> used.name().equals(column));
        }

        boolean canFilter(String column) {
            if (!isFact()) {
                return uses(column);
            }
            return cube.cube().dimensions().stream()
                            .flatMap(dimension -> dimension.expression().asColumn().stream())
                            .anyMatch(used -> used.ofFact() && used.name().equals(column))
                    || cube.model().filter().stream()
                            .flatMap(filter -> filter.columns().stream())
                            .anyMatch(used -> used.name().equals(column))
                    || cube.model()
                            .time()
                            .filter(axis -> axis.column().name().equals(column))
                            .isPresent();
        }

        /** Returns the cube's own expressions that equal one of the query. */
        List<ModelExpression> modelled(Expr expression) {
            Expr named = expression.replace(field -> new Field(alias, field.name(), field.type()));
            return cube.cube().expressions().stream()
                    .filter(own -> ExpressionTrees.matches(named, own.tree()))
                    .toList();
        }
    }

    /** Returns the uses of the scanned table in built cubes that have every column that is read from it. */
    private Stream<TableUse> uses(ConnectorTableHandle scan) {
        SourceFormat format = columns.format();
        TableName name = format.name(scan);
        Set<String> keys = format.partitioning(scan).keys().keySet();
        return context.cubesUsing(name).stream()
                .filter(cube -> cube.saved().online() && !cube.segments().isEmpty())
                .flatMap(cube -> Maps.filterValues(cube.model().tablesByAlias(), name::equals).keySet().stream()
                        .map(alias -> new TableUse(cube, alias)))
                .filter(use -> format.projectedColumns(scan).stream()
                        .allMatch(column -> columns.of(column).orElse(null) instanceof Field field
                                && (keys.contains(field.name()) || use.uses(field.name()))));
    }

    /** Returns whether a filter is reason enough to take a scan over from the source. */
    public boolean isWorthFiltering(ConnectorTableHandle scan, Constraint constraint) {
        List<String> filtered = constraint.getSummary().getDomains().orElse(Map.of()).keySet().stream()
                .map(column -> columns.format().describe(column).getName())
                .filter(column -> !columns.format().partitioning(scan).keys().containsKey(column))
                .toList();
        return !filtered.isEmpty()
                && constraint.getExpression().equals(Constant.TRUE)
                && uses(scan).anyMatch(use -> filtered.stream().allMatch(use::canFilter));
    }

    /** Returns whether each projection is a column, a widened column, or arithmetic that a cube has computed too. */
    public boolean canProject(RawHandle raw, List<Expr> projections) {
        return raw.joins().isEmpty()
                && projections.stream().allMatch(Arithmetic::supports)
                && uses(raw.scan())
                        .anyMatch(use -> projections.stream()
                                .allMatch(expression -> Exprs.unwiden(expression) instanceof Field
                                        || (!use.modelled(expression).isEmpty()
                                                && (!Failures.mayFail(expression)
                                                        || wasComputed(
                                                                use, raw.star().query(), expression)))));
    }

    /**
     * Trino hands over the arithmetic inside a CASE as if every row needed it. It is safe to take only if a build has
     * computed it on every row that the scan can give.
     */
    private boolean wasComputed(TableUse use, StarQuery scan, Expr expression) {
        BuiltCube cube = use.cube();
        List<ModelExpression> modelled = use.modelled(expression);
        List<String> stored = Stream.concat(
                        modelled.stream().map(ModelExpression::id),
                        cube.states().stream()
                                .filter(state -> !Collections.disjoint(state.arguments(), modelled))
                                .map(State::id))
                .toList();
        Binding names = Binding.ofNames(Map.of(ExprColumn.FIRST, use.alias()));
        Binding binding = names.filter(scan.where().stream()
                .map(condition -> condition.replace(names::rename))
                .toList());
        return use.isFact()
                && new Attempts(context)
                        .run(cube, () -> {
                            requireNonNull(planner.routes(context, cube, binding, List.of())
                                    .modelFilter());
                            return context.freshness().of(cube, scan, binding).whole().segments().stream()
                                    .allMatch(built -> built.segment().cuboids().stream()
                                            .anyMatch(cuboid -> !Collections.disjoint(cuboid.dimensions(), stored)
                                                    || !Collections.disjoint(cuboid.states(), stored)));
                        })
                        .orElse(false);
    }

    /**
     * Returns a scan of a join, if the join is a fresh cube's.
     *
     * @param joined the first side's scan, with the star of both
     * @param used the columns that are read from both sides
     */
    public Optional<RawHandle> join(RawHandle joined, RawHandle lookup, Collection<ColumnHandle> used) {
        if (lookup.star().query().sources().size() > 1) {
            return Optional.empty();
        }
        List<Expr> read =
                used.stream().map(column -> columns.of(column).orElseThrow()).toList();
        return uses(joined.scan())
                .filter(TableUse::isFact)
                .flatMap(use ->
                        new Attempts(context).run(use.cube(), () -> join(use.cube(), joined, lookup, read)).stream())
                .findFirst();
    }

    private RawHandle join(BuiltCube cube, RawHandle raw, RawHandle lookup, List<Expr> read) throws NoMatch {
        StarQuery query = raw.star().query();
        Binding binding = Binding.of(query, cube.model());
        String relation = Integer.toString(query.sources().size() - 1);
        if (!cube.model().factAlias().equals(binding.aliases().get(ExprColumn.FIRST))
                || !binding.guards().isEmpty()
                || !binding.joins(cube.model()).stream()
                        .flatMap(join -> join.foreignKey().stream())
                        .allMatch(key -> key.asColumn().isPresent())
                || !binding.conditions().stream()
                        .allMatch(condition -> condition.expression() instanceof Field
                                || condition.predicate().isEmpty())) {
            throw new NoMatch(
                    NoMatch.Stage.JOINS, "the join has a condition beyond the model's, which needs the planner add-on");
        }
        Join join = cube.model().join(requireNonNull(binding.aliases().get(relation)));
        Map<String, String> relations = ImmutableBiMap.copyOf(binding.aliases()).inverse();
        List<Expr> foreignKey = join.foreignKey().stream()
                .map(key -> key.asColumn().orElseThrow())
                .<Expr>map(column -> new Field(
                        requireNonNull(relations.get(column.alias())),
                        column.name(),
                        planner.types().getType(TypeId.of(column.type()))))
                .toList();
        List<BuiltSegment> fresh =
                context.freshness().of(cube, query, binding).whole().segments();
        // The scan may give rows that the model's filter drops, and with them keys that no segment has.
        if (fresh.isEmpty()
                || join.frozen()
                || !join.derivable()
                || (cube.model().filter().isPresent()
                        && !context.freshness()
                                .isCurrent(
                                        query.sources().getLast(),
                                        requireNonNull(fresh.getLast()
                                                .segment()
                                                .lookups()
                                                .get(join.id()))))) {
            throw new NoMatch(
                    NoMatch.Stage.JOINS,
                    "no snapshot is known to equal %s, so the join needs the planner add-on",
                    join.table());
        }
        context.source().metadata().validateScan(context.session(), lookup.scan());

        StoredTable snapshot = requireNonNull(
                        fresh.getLast().segment().lookups().get(join.id()))
                .snapshot();
        LookupJoin lookupJoin =
                LookupJoin.of(relation, join, foreignKey, cube.columns(join.alias()), snapshot, planner.types());
        RawHandle joined = raw.join(lookupJoin);
        List<Condition> onLookup = lookup.star().query().where().stream()
                .map(condition -> condition.replace(field -> new Field(relation, field.name(), field.type())))
                .toList();
        Optional<Field> missing = Streams.concat(
                        read.stream(), onLookup.stream().map(Condition::expression), foreignKey.stream())
                .flatMap(Expr::fields)
                .filter(field -> joined.joins().stream()
                        .anyMatch(candidate -> candidate.relation().equals(field.relation())
                                && !candidate.columns().containsKey(field.name())))
                .findFirst();
        if (missing.isPresent()) {
            throw new NoMatch(
                    NoMatch.Stage.COLUMNS, "it lacks the dimension %s. Add it to the cube's dimensions", missing.get());
        }
        planner.storage().checkReadable(context, snapshot.files());
        planner.storage()
                .checkSnapshotsFit(evaluators
                        .snapshots(context.session())
                        .estimate(
                                joined.joins(),
                                Stream.concat(
                                        read.stream(),
                                        Stream.concat(raw.conditions().stream(), onLookup.stream())
                                                .map(Condition::expression))));
        if (!binding.inner().contains(join.alias())) {
            return joined;
        }
        return joined.filter(onLookup)
                .filter(List.of(Condition.isTrue(LookupJoin.matched(relation))))
                .withScan(prune(raw.scan(), lookupJoin, onLookup));
    }

    /** Does what Trino's dynamic filter would have done for the join: lets the source skip what matches no key. */
    private ConnectorTableHandle prune(ConnectorTableHandle scan, LookupJoin join, List<Condition> onLookup) {
        if (onLookup.isEmpty()
                || join.foreignKey().size() > 1
                || !(join.foreignKey().getFirst() instanceof Field key
                        && key.relation().equals(ExprColumn.FIRST))) {
            return scan;
        }
        Domain keys = planner.lookupKeys().matching(context.session(), join, onLookup);
        return keys.isNone() || keys.isAll()
                ? scan
                : context.source()
                        .prune(
                                scan,
                                new Constraint(TupleDomain.withColumnDomains(Map.of(
                                        requireNonNull(
                                                columns.format().columns(scan).get(key.name())),
                                        keys))));
    }
}
