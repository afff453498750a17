package io.trinokylin.plugin.explain;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.comparing;

import io.trino.spi.type.TimestampType;
import io.trinokylin.plugin.buckets.Evaluation;
import io.trinokylin.plugin.buckets.Grains;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.match.Routes;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.ExpressionTree;
import io.trinokylin.store.time.Unit;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Collects what a query asks of one column of times, and names the coarsest dimension that would answer it. */
final class GrainAdvice {
    private static final long LEAST_EPOCH_MILLIS = 100_000_000_000L;

    private final Field column;
    private final List<Condition> conditions = new ArrayList<>();
    private final List<Expr> values = new ArrayList<>();

    GrainAdvice(Field column) {
        this.column = column;
    }

    /**
     * Returns whether a column holds instants: it is a timestamp, or a number that the query or the cube reads as one.
     */
    static boolean isInstant(Field column, BuiltCube cube, Stream<Expr> query) {
        if (!Types.isInteger(column.type())) {
            return TimeValues.isTime(column.type()) && !column.type().equals(DATE);
        }
        return query.flatMap(GrainAdvice::epochs)
                        .anyMatch(epoch -> epoch.fields().anyMatch(column::equals))
                || cube.bucketings().stream()
                        .anyMatch(bucketing -> Routes.is(column, bucketing.column())
                                && bucketing.dimension().sql().contains("from_unixtime"));
    }

    /** Returns the arguments of from_unixtime in an expression. */
    private static Stream<Expr> epochs(Expr expression) {
        if (!(expression instanceof Apply call)) {
            return Stream.empty();
        }
        return call.function().equals("from_unixtime")
                ? Stream.of(call.argument(0))
                : call.arguments().stream().flatMap(GrainAdvice::epochs);
    }

    void add(Condition condition) {
        conditions.add(condition);
    }

    void add(Expr value) {
        values.add(value);
    }

    Optional<Unit> coarsest(Evaluation evaluation) {
        long perSecond = column.type() instanceof TimestampType
                ? 1_000_000
                : !Types.isInteger(column.type()) || isMillis() ? 1000 : 1;
        return new Grains(column.type(), perSecond, conditions, values, evaluation)
                .coarsest(LocalDateTime.now(ZoneOffset.UTC));
    }

    private boolean isMillis() {
        return Stream.concat(values.stream(), conditions.stream().map(Condition::expression))
                        .flatMap(GrainAdvice::epochs)
                        .anyMatch(epoch -> epoch.toString().matches(".*/ 1000\\b.*"))
                || conditions.stream()
                        .anyMatch(condition -> condition.expression().equals(column)
                                && condition.domain().getValues().getRanges().getOrderedRanges().stream()
                                        .flatMap(range -> Stream.concat(
                                                range.getLowValue().stream(), range.getHighValue().stream()))
                                        .anyMatch(bound -> (long) bound > LEAST_EPOCH_MILLIS));
    }

    /** Returns the SQL of the dimension with a grain, given that of the column. */
    String sql(Unit unit, String columnSql) {
        String time = Types.isInteger(column.type())
                ? "from_unixtime(%s%s)".formatted(columnSql, isMillis() ? " / 1000" : "")
                : columnSql;
        return "date_trunc('%s', %s)".formatted(unit.word(), time);
    }

    /** Returns a dimension that the cube already has, and whose buckets lie within those of a grain. */
    Optional<Bucketing> existing(BuiltCube cube, Unit unit) {
        return cube.bucketings().stream()
                .filter(bucketing -> Routes.is(column, bucketing.column())
                        && grainOf(bucketing.dimension().tree())
                                .filter(own -> own == unit || (own.compareTo(unit) < 0 && own != Unit.WEEK))
                                .isPresent())
                .max(comparing(
                        bucketing -> grainOf(bucketing.dimension().tree()).orElseThrow()));
    }

    private static Optional<Unit> grainOf(ExpressionTree tree) {
        if (tree.text().equals("date_trunc")) {
            return Arrays.stream(Unit.values())
                    .filter(unit -> ExpressionTrees.of(Literal.of(VARCHAR, utf8Slice(unit.word())))
                            .text()
                            .equals(tree.arguments().getFirst().text()))
                    .findFirst();
        }
        return Set.of("date", "$cast").contains(tree.text()) && tree.type().equals("date")
                ? Optional.of(Unit.DAY)
                : Optional.empty();
    }
}
