package io.trinokylin.plugin.match;

import static io.trino.spi.expression.StandardFunctions.COALESCE_FUNCTION_NAME;

import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.expr.Failures;
import io.trinokylin.plugin.vector.Comparisons;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.plugin.vector.ValueBounds;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.State;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.Segment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells, from what a segment has recorded, where a query's expressions are never NULL and never overflow. */
final class ValueFacts {
    private final Routes routes;
    private final Map<Expr, List<ModelExpression>> modelled = new HashMap<>();

    ValueFacts(Routes routes) {
        this.routes = routes;
    }

    /** A cube that is not built has recorded nothing. */
    private Stream<Segment> segments() {
        List<BuiltSegment> built = routes.cube().segments();
        return built.isEmpty()
                ? Stream.of(Segment.reserve(Optional.empty()))
                : built.stream().map(BuiltSegment::segment);
    }

    boolean holdsSomewhere(Predicate<Segment> fact) {
        return segments().anyMatch(fact);
    }

    boolean holdsEverywhere(Predicate<Segment> fact) {
        return segments().allMatch(fact);
    }

    private List<ModelExpression> modelled(Expr expression) {
        return modelled.computeIfAbsent(
                expression,
                _ -> routes.cube().expressions().stream()
                        .filter(own -> routes.matches(expression, own))
                        .toList());
    }

    /** Returns whether a segment may have recorded an expression's values. */
    boolean isRecorded(Expr expression) {
        return !modelled(expression).isEmpty();
    }

    /** Returns whether an expression has a value on every row: it is not NULL, and does not fail. */
    boolean hasNoNull(Expr expression, Segment segment) {
        if (expression instanceof Expr.Literal literal) {
            return !literal.value().isNull();
        }
        if (expression instanceof Expr.Apply apply
                && apply.calls(COALESCE_FUNCTION_NAME)
                && !Failures.mayFail(apply)
                && apply.arguments().stream().anyMatch(operand -> hasNoNull(operand, segment))) {
            return true;
        }
        return modelled(expression).stream()
                .flatMap(own -> Stream.of(
                        own.id(),
                        Bounds.ofValues(own.id()),
                        Bounds.ofValues(State.codeOf(own).id())))
                .map(segment.bounds()::get)
                .anyMatch(bounds -> bounds != null && !bounds.nulls());
    }

    /** Returns a domain that holds all of an expression's values. */
    Domain domain(Expr expression, Segment segment) {
        Type type = expression.type();
        return modelled(expression).stream()
                .filter(_ -> Comparisons.sortsAsLong(type))
                .flatMap(own -> Stream.ofNullable(segment.bounds().get(Bounds.ofValues(own.id()))))
                .findFirst()
                .map(bounds -> ValueBounds.toDomain(bounds, type))
                .orElseGet(() -> hasNoNull(expression, segment) ? Domain.notNull(type) : Domain.all(type));
    }

    /** Returns whether a cast or an operation on numbers has a finite value of its type, wherever its operands do. */
    boolean fits(Expr.Apply apply, Segment segment) {
        return !Exprs.unwiden(apply).equals(apply) || Failures.fits(apply, operand -> magnitude(operand, segment));
    }

    private double magnitude(Expr expression, Segment segment) {
        Stream<Bounds> stored =
                modelled(expression).stream().map(own -> segment.bounds().get(Bounds.ofValues(own.id())));
        return Stream.concat(stored, inSnapshot(expression, segment))
                .filter(bounds -> bounds != null && Types.isNumber(expression.type()))
                .mapToDouble(bounds -> ValueBounds.magnitude(bounds, expression.type()))
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    /** The cuboids of an {@code as_built} lookup may hold values that its snapshot no longer has. */
    private Stream<Bounds> inSnapshot(Expr expression, Segment segment) {
        if (!(expression instanceof Expr.Field field)) {
            return Stream.empty();
        }
        return routes.cube().columns(field.relation()).stream()
                .filter(column -> !column.ofFact()
                        && Routes.is(field, column)
                        && !routes.cube().model().join(column.alias()).frozen())
                .flatMap(column -> Stream.ofNullable(segment.lookups().get(column.origin()))
                        .flatMap(lookup -> Stream.ofNullable(lookup.bounds().get(Bounds.ofValues(column.id())))));
    }
}
