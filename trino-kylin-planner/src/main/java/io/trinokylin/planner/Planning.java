package io.trinokylin.planner;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.connector.CatalogHandle;
import io.trino.metadata.Metadata;
import io.trino.metadata.ResolvedFunction;
import io.trino.metadata.TableHandle;
import io.trino.spi.function.OperatorType;
import io.trino.spi.type.Type;
import io.trino.sql.PlannerContext;
import io.trino.sql.analyzer.TypeDescriptorProvider;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.PlanNodeIdAllocator;
import io.trino.sql.planner.SymbolAllocator;
import io.trino.sql.planner.iterative.rule.CanonicalizeExpressionRewriter;
import io.trino.sql.planner.iterative.rule.SimplifyExpressions;
import io.trino.sql.planner.iterative.rule.UnwrapCastInComparison;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trinokylin.offer.Offer;
import io.trinokylin.offer.Protocol;
import io.trinokylin.offer.Reply;
import io.trinokylin.planner.AggregationRequest.Aggregate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What rewriting one query's plan needs.
 *
 * @param catalogs those that take offers
 * @param answers collects the handles that connectors have answered with, and what they said about each
 * @param factTables remembers which scans are of a cube's fact table
 */
record Planning(
        PlannerContext context,
        Session session,
        Set<CatalogHandle> catalogs,
        SymbolAllocator symbols,
        PlanNodeIdAllocator ids,
        Map<TableHandle, Reply.Answer> answers,
        Map<TableScanNode, Boolean> factTables) {

    private static final int MAX_ROUNDS = 4;

    /** Returns a planning whose session tells the catalogs what its calls mean. */
    Planning offering(Offer offer) {
        Map<String, Map<String, String>> properties = new HashMap<>(session.getCatalogProperties());
        for (CatalogHandle catalog : catalogs) {
            String name = catalog.getCatalogName().toString();
            properties.put(
                    name,
                    ImmutableMap.<String, String>builder()
                            .putAll(session.getCatalogProperties(name))
                            .put(Protocol.OFFER_PROPERTY, offer.encode())
                            .buildKeepingLast());
        }
        return new Planning(
                context,
                session.withProperties(session.getSystemProperties(), properties),
                catalogs,
                symbols,
                ids,
                answers,
                factTables);
    }

    /**
     * Returns the session in which Trino's optimizers are to finish the plan. Given an answer's few rows, they might
     * push a partial aggregation without keys below a cross join, where it gives a row even for no input.
     */
    Session finishing() {
        Session plain = offering(new Offer.None()).session();
        return answers.isEmpty()
                ? plain
                : plain.withProperties(
                        ImmutableMap.<String, String>builder()
                                .putAll(plain.getSystemProperties())
                                .put(SystemSessionProperties.PUSH_PARTIAL_AGGREGATION_THROUGH_JOIN, "false")
                                .buildKeepingLast(),
                        plain.getCatalogProperties());
    }

    /** Returns whether a plan scans a cube's fact table. */
    boolean readsFacts(PlanNode node) {
        if (node instanceof TableScanNode scan) {
            return catalogs.contains(scan.getTable().catalogHandle())
                    && factTables.computeIfAbsent(scan, _ -> OfferCalls.opens(offering(new Offer.Fact()), scan));
        }
        return node.getSources().stream().anyMatch(this::readsFacts);
    }

    Expression cast(Expression value, Type type) {
        return value.type().equals(type) ? value : IrExpressions.cast(context.getTypeManager(), value, type);
    }

    Expression call(String function, Expression... arguments) {
        return IrExpressions.call(resolve(function, List.of(arguments)), arguments);
    }

    /** Applies an operator to two values of one type. */
    Expression operator(OperatorType operator, Expression left, Expression right) {
        return IrExpressions.call(
                metadata().resolveOperator(operator, List.of(left.type(), right.type())), left, right);
    }

    Aggregate aggregate(String function, List<Expression> arguments, Optional<Expression> filter) {
        return new Aggregate(resolve(function, arguments), arguments, false, filter);
    }

    ResolvedFunction resolve(String function, List<Expression> arguments) {
        return metadata()
                .resolveBuiltinFunction(
                        function, TypeDescriptorProvider.fromTypes(Lists.transform(arguments, Expression::type)));
    }

    Metadata metadata() {
        return context.getMetadata();
    }

    /** Brings an expression to the form that Trino's own optimizers would. */
    Expression simplify(Expression expression) {
        Expression current = expression;
        for (int round = 0; round < MAX_ROUNDS && !(current instanceof Reference); round++) {
            Expression folded = SimplifyExpressions.rewrite(
                    current, session, metadata(), symbols, context.getExpressionOptimizer());
            current = CanonicalizeExpressionRewriter.rewrite(
                    UnwrapCastInComparison.unwrapCasts(session, context, symbols, folded), context);
            if (current.equals(folded)) {
                break;
            }
        }
        return current;
    }
}
