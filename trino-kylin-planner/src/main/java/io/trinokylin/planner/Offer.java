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

/** Puts one {@link Question} to a connector, through the same calls that Trino's own pushdown rules make. */
final class Offer {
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
    private final Question question;
    private final Translator translator;
    private final Set<Symbol> used;

    private Offer(Planning planning, Question question) {
        this.planning = planning;
        this.question = question;
        this.translator = new Translator(planning);
        this.used = SymbolsExtractor.extractUnique(
                Stream.concat(question.expressions(), question.relation().conditions())
                        .toList());
    }

    /** Returns a plan whose outputs are the question's keys and aggregates. */
    static PlanNode make(Planning planning, Question question) {
        return new Offer(planning, question).aggregate();
    }

    private PlanNode aggregate() {
        Refused.unless(!question.keys().isEmpty() || !question.aggregates().isEmpty());
        Pushed rows = push(question.relation());
        List<Expression> inputs = question.expressions().distinct().toList();
        ProjectionApplicationResult<TableHandle> projected = project(
                rows,
                inputs.stream()
                        .map(input -> translator.translate(planning.simplify(input)))
                        .toList());
        Map<String, ColumnHandle> columns = columns(projected.getAssignments());
        Function<Expression, ConnectorExpression> variable =
                input -> projected.getProjections().get(inputs.indexOf(input));
        Function<Expression, ColumnHandle> column = input -> column(columns, variable.apply(input));

        List<AggregateFunction> calls = question.aggregates().values().stream()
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
                        List.of(question.keys().values().stream()
                                .map(column)
                                .distinct()
                                .toList()))
                .orElseThrow(Refused::new);

        Map<Symbol, ColumnHandle> outputs = new LinkedHashMap<>();
        question.keys()
                .forEach((symbol, key) -> outputs.put(
                        symbol, result.getGroupingColumnMapping().getOrDefault(column.apply(key), column.apply(key))));
        Iterator<ConnectorExpression> results = result.getProjections().iterator();
        question.aggregates()
                .keySet()
                .forEach(symbol -> outputs.put(symbol, column(columns(result.getAssignments()), results.next())));
        return scan(result.getHandle(), outputs);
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
        Refused.unless(!filter.getTupleDomain().isNone());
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
                .orElseThrow(Refused::new);
        return filter(
                table,
                new Constraint(
                        TupleDomain.all(),
                        new Call(BOOLEAN, new FunctionName("$to_one"), List.of(column)),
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
                .orElseThrow(Refused::new);
    }

    private Pushed push(Relation.Tree tree) {
        return switch (tree) {
            case Relation.Scan scan -> scan.distinct() ? requireToOne(open(scan.node())) : open(scan.node());
            case Relation.Foreign _ -> throw new Refused();
            case Relation.Product product ->
                join(JoinType.INNER, push(product.left()), push(product.right()), Booleans.TRUE);
            case Relation.LeftJoin join ->
                join(JoinType.LEFT_OUTER, push(join.left()), push(join.right()), IrUtils.combineConjuncts(join.on()));
        };
    }

    /** The first call on a table. A connector that has no use for the table ends the offer here, before any work is spent on it. */
    private Pushed open(TableScanNode scan) {
        List<Symbol> symbols =
                scan.getOutputSymbols().stream().filter(used::contains).toList();
        ProjectionApplicationResult<TableHandle> result = project(
                new Pushed(
                        scan.getTable(),
                        symbols.stream().collect(toImmutableMap(Symbol::name, scan.getAssignments()::get))),
                symbols.stream()
                        .<ConnectorExpression>map(symbol -> new Variable(symbol.name(), symbol.type()))
                        .toList());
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
                .orElseThrow(Refused::new);
        Map<String, ColumnHandle> columns = new HashMap<>();
        left.columns()
                .forEach((name, column) -> columns.put(
                        name, requireNonNull(result.getLeftColumnHandles().get(column))));
        right.columns()
                .forEach((name, column) -> columns.put(
                        name, requireNonNull(result.getRightColumnHandles().get(column))));
        return new Pushed(result.getTableHandle(), columns);
    }

    private ProjectionApplicationResult<TableHandle> project(Pushed rows, List<ConnectorExpression> expressions) {
        return planning.metadata()
                .applyProjection(planning.session(), rows.table(), expressions, rows.columns())
                .orElseThrow(Refused::new);
    }

    private static Map<String, ColumnHandle> columns(List<Assignment> assignments) {
        return assignments.stream().collect(toImmutableMap(Assignment::getVariable, Assignment::getColumn));
    }

    private static ColumnHandle column(Map<String, ColumnHandle> columns, ConnectorExpression expression) {
        Refused.unless(expression instanceof Variable);
        return requireNonNull(columns.get(((Variable) expression).getName()));
    }
}
