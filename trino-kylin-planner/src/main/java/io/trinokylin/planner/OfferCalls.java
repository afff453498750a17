package io.trinokylin.planner;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.BasicRelationStatistics;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.JoinApplicationResult;
import io.trino.spi.connector.JoinStatistics;
import io.trino.spi.connector.JoinType;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.ir.Booleans;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.planner.DomainTranslator;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import io.trino.sql.planner.plan.Assignments;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trinokylin.offer.Functions;
import io.trinokylin.offer.Reply;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts one {@link AggregationRequest} to a connector, through the same calls that Trino's own pushdown rules make. */
final class OfferCalls {
    private static final JoinStatistics NO_STATISTICS = new JoinStatistics() {
        @Override
        public Optional<BasicRelationStatistics> getLeftStatistics() {
            return Optional.empty();
        }

        @Override
        public Optional<BasicRelationStatistics> getRightStatistics() {
            return Optional.empty();
        }

        @Override
        public Optional<BasicRelationStatistics> getJoinStatistics() {
            return Optional.empty();
        }
    };

    /** A table handle, with its columns by the names of their symbols. */
    private record Pushed(TableHandle table, Map<String, ColumnHandle> columns) {}

    private final Planning planning;
    private final AggregationRequest request;
    private final Translator translator;
    private final Set<Symbol> used;

    private OfferCalls(Planning planning, AggregationRequest request) {
        this.planning = planning;
        this.request = request;
        this.translator = new Translator(planning);
        this.used = SymbolsExtractor.extractUnique(
                Stream.concat(request.expressions(), request.relation().conditions())
                        .toList());
    }

    /** Returns an answer whose plan has the request's keys and aggregates as outputs. */
    static Answer make(Planning planning, AggregationRequest request) {
        return new OfferCalls(planning, request).aggregate();
    }

    private Answer aggregate() {
        RefusedException.unless(
                !request.keys().isEmpty() || !request.aggregates().isEmpty(), "it has neither keys nor aggregates");
        Pushed rows = push(request.relation());
        List<Expression> inputs = request.expressions().distinct().toList();
        ProjectionApplicationResult<TableHandle> projected = project(
                rows,
                inputs.stream()
                        .map(input -> translator.translate(planning.simplify(input)))
                        .toList(),
                "it calls a function that no cube can evaluate");
        Map<String, ColumnHandle> columns = columns(projected.getAssignments());
        Function<Expression, ConnectorExpression> variable =
                input -> projected.getProjections().get(inputs.indexOf(input));
        Function<Expression, ColumnHandle> column = input -> column(columns, variable.apply(input));

        List<AggregateFunction> calls = request.aggregates().values().stream()
                .map(call -> new AggregateFunction(
                        call.function().name().functionName(),
                        call.function().signature().getReturnType(),
                        call.arguments().stream().map(variable).toList(),
                        List.of(),
                        call.distinct(),
                        call.filter().map(variable)))
                .toList();
        AggregationApplicationResult<TableHandle> result = planning.metadata()
                .applyAggregation(
                        planning.session(),
                        projected.getHandle(),
                        calls,
                        columns,
                        List.of(request.keys().values().stream()
                                .map(column)
                                .distinct()
                                .toList()))
                .orElseThrow(() -> new RefusedException("the connector does not take its aggregates"));
        Reply.Answer reply = switch (Reply.parse((String) planning.metadata()
                .getInfo(planning.session(), result.getHandle())
                .orElseThrow())) {
            case Reply.Answer answer -> answer;
            case Reply.Refusal refusal -> throw new RefusedException(refusal);
        };
        planning.answers().put(result.getHandle(), reply);

        Map<Symbol, ColumnHandle> outputs = new LinkedHashMap<>();
        request.keys()
                .forEach((symbol, key) -> outputs.put(
                        symbol, result.getGroupingColumnMapping().getOrDefault(column.apply(key), column.apply(key))));
        Iterator<ConnectorExpression> results = result.getProjections().iterator();
        request.aggregates()
                .keySet()
                .forEach(symbol -> outputs.put(symbol, column(columns(result.getAssignments()), results.next())));
        return new Answer(scan(result.getHandle(), outputs), result.getHandle(), reply);
    }

    /** A scan gives each column one symbol, and two keys may be one column. */
    private PlanNode scan(TableHandle table, Map<Symbol, ColumnHandle> outputs) {
        BiMap<ColumnHandle, Symbol> scanned = HashBiMap.create();
        Assignments.Builder assignments = Assignments.builder();
        outputs.forEach((symbol, column) -> assignments.put(
                symbol, scanned.computeIfAbsent(column, _ -> symbol).toSymbolReference()));
        PlanNode scan = new TableScanNode(
                planning.ids().getNextId(),
                table,
                List.copyOf(scanned.values()),
                scanned.inverse(),
                TupleDomain.all(),
                Optional.empty(),
                false,
                Optional.empty());
        return scanned.size() == outputs.size()
                ? scan
                : new ProjectNode(planning.ids().getNextId(), scan, assignments.build());
    }

    private Pushed push(Relation relation) {
        Pushed joined = push(relation.tree());
        DomainTranslator.ExtractionResult filter = DomainTranslator.getExtractionResult(
                planning.context(),
                planning.session(),
                planning.simplify(IrUtils.combineConjuncts(relation.filters())));
        // Trino will find that there are no rows, and read nothing.
        RefusedException.unless(!filter.getTupleDomain().isNone(), "its filter is never true");
        if (filter.getTupleDomain().isAll() && filter.getRemainingExpression().equals(Booleans.TRUE)) {
            return joined;
        }
        Constraint constraint = new Constraint(
                filter.getTupleDomain()
                        .transformKeys(symbol -> requireNonNull(joined.columns().get(symbol.name()))),
                translator.translate(filter.getRemainingExpression()),
                joined.columns());
        return filter(joined, constraint);
    }

    /** Asks the connector to accept the table only where it knows that each row finds at most one of its rows. */
    private Pushed requireToOne(Pushed table) {
        Variable column = used.stream()
                .filter(symbol -> table.columns().containsKey(symbol.name()))
                .findFirst()
                .map(symbol -> new Variable(symbol.name(), symbol.type()))
                .orElseThrow(() ->
                        new RefusedException("it joins a subquery of distinct rows, and uses none of its columns"));
        return filter(
                table,
                new Constraint(
                        TupleDomain.all(),
                        new Call(BOOLEAN, new FunctionName(Functions.TO_ONE), List.of(column)),
                        table.columns()));
    }

    /** Returns whether the connector has any use for a table. */
    static boolean opens(Planning planning, TableScanNode scan) {
        return planning.metadata()
                .applyProjection(planning.session(), scan.getTable(), List.of(), Map.of())
                .isPresent();
    }

    private Pushed filter(Pushed joined, Constraint constraint) {
        return planning.metadata()
                .applyFilter(planning.session(), joined.table(), constraint)
                .filter(result -> result.getRemainingFilter().isAll()
                        && result.getRemainingExpression().equals(Optional.of(Constant.TRUE)))
                .map(result -> new Pushed(result.getHandle(), joined.columns()))
                .orElseThrow(() -> new RefusedException("its filter calls a function that no cube can evaluate"));
    }

    private Pushed push(Relation.Tree tree) {
        return switch (tree) {
            case Relation.Scan scan ->
                scan.matches() == Relation.Matches.ANY ? open(scan.node()) : requireToOne(open(scan.node()));
            case Relation.Foreign _, Relation.FullJoin _ ->
                throw new RefusedException("it joins something other than a table");
            case Relation.Product product ->
                join(JoinType.INNER, push(product.left()), push(product.right()), Booleans.TRUE);
            case Relation.LeftJoin join ->
                join(JoinType.LEFT_OUTER, push(join.left()), push(join.right()), IrUtils.combineConjuncts(join.on()));
        };
    }

    /**
     * The first call on a table. A connector that has no use for the table ends the offer here, before any work is
     * spent on it.
     */
    private Pushed open(TableScanNode scan) {
        List<Symbol> symbols =
                scan.getOutputSymbols().stream().filter(used::contains).toList();
        ProjectionApplicationResult<TableHandle> result = project(
                new Pushed(
                        scan.getTable(),
                        symbols.stream().collect(toImmutableMap(Symbol::name, scan.getAssignments()::get))),
                symbols.stream()
                        .<ConnectorExpression>map(symbol -> new Variable(symbol.name(), symbol.type()))
                        .toList(),
                "it joins a table that is in no model");
        Map<String, ColumnHandle> columns = columns(result.getAssignments());
        return new Pushed(
                result.getHandle(),
                IntStream.range(0, symbols.size())
                        .boxed()
                        .collect(toImmutableMap(
                                index -> symbols.get(index).name(),
                                index -> column(columns, result.getProjections().get(index)))));
    }

    private Pushed join(JoinType type, Pushed left, Pushed right, Expression condition) {
        JoinApplicationResult<TableHandle> result = planning.metadata()
                .applyJoin(
                        planning.session(),
                        type,
                        left.table(),
                        right.table(),
                        translator.translate(planning.simplify(condition)),
                        left.columns(),
                        right.columns(),
                        NO_STATISTICS)
                .orElseThrow(() -> new RefusedException(
                        "a join has a condition that no cube can evaluate, or joins tables of two catalogs"));
        Map<String, ColumnHandle> columns = new HashMap<>();
        left.columns()
                .forEach((name, column) -> columns.put(
                        name, requireNonNull(result.getLeftColumnHandles().get(column))));
        right.columns()
                .forEach((name, column) -> columns.put(
                        name, requireNonNull(result.getRightColumnHandles().get(column))));
        return new Pushed(result.getTableHandle(), columns);
    }

    private ProjectionApplicationResult<TableHandle> project(
            Pushed rows, List<ConnectorExpression> expressions, String refusal) {
        return planning.metadata()
                .applyProjection(planning.session(), rows.table(), expressions, rows.columns())
                .orElseThrow(() -> new RefusedException(refusal));
    }

    private static Map<String, ColumnHandle> columns(List<Assignment> assignments) {
        return assignments.stream().collect(toImmutableMap(Assignment::getVariable, Assignment::getColumn));
    }

    private static ColumnHandle column(Map<String, ColumnHandle> columns, ConnectorExpression expression) {

        return requireNonNull(columns.get(((Variable) expression).getName()));
    }
}
