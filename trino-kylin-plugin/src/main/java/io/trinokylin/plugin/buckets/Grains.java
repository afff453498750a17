package io.trinokylin.plugin.buckets;

import static io.trino.spi.type.BigintType.BIGINT;

import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.store.segment.Extent;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the coarsest grain of a time column that would answer a query, by trying the query on buckets of each grain.
 */
public final class Grains {
    private static final List<Unit> WHOLE =
            List.of(Unit.YEAR, Unit.QUARTER, Unit.MONTH, Unit.WEEK, Unit.DAY, Unit.HOUR);

    /** A range of at least this length has few enough rows in two ragged days. */
    private static final Duration LONG_RANGE = Duration.ofDays(7);

    private final Type type;
    private final long positionsPerSecond;
    private final List<Condition> conditions;
    private final List<Expr> values;
    private final Evaluation evaluation;

    /**
     * Describes what a query asks of one column.
     *
     * @param positionsPerSecond the column's unit, as an {@link Extent} counts it
     */
    public Grains(
            Type type, long positionsPerSecond, List<Condition> conditions, List<Expr> values, Evaluation evaluation) {
        this.type = type;
        this.positionsPerSecond = positionsPerSecond;
        this.conditions = conditions;
        this.values = values;
        this.evaluation = evaluation;
    }

    /**
     * Returns the coarsest grain of an hour or more that leaves no edge or, failing that, one that leaves only the ends
     * of a range.
     */
    public Optional<Unit> coarsest(LocalDateTime now) {
        List<LocalDateTime> named = Stream.concat(
                        conditions.stream().flatMap(this::timesIn),
                        Stream.concat(conditions.stream().map(Condition::expression), values.stream())
                                .flatMap(this::timesIn))
                .sorted()
                .limit(100)
                .toList();
        boolean longRange = !named.isEmpty()
                && Duration.between(named.getFirst(), named.size() > 1 ? named.getLast() : now)
                                .abs()
                                .compareTo(LONG_RANGE)
                        >= 0;
        return WHOLE.stream()
                .filter(unit -> edges(unit, named, now) == 0)
                .findFirst()
                .or(() -> Stream.of(Unit.DAY, Unit.HOUR, Unit.MINUTE, Unit.SECOND)
                        .filter(unit -> (unit != Unit.DAY || longRange) && edges(unit, named, now) <= named.size())
                        .findFirst());
    }

    /** Counts the edges among the buckets around some times, and those of the days and months before the present. */
    private long edges(Unit unit, List<LocalDateTime> named, LocalDateTime now) {
        List<Bucket> buckets = Stream.concat(named.stream(), Stream.of(now))
                .flatMap(time -> IntStream.rangeClosed(-12, 12)
                        .boxed()
                        .flatMap(step -> Stream.of(unit.add(time, step), time.plusDays(step), time.plusMonths(step))))
                .map(unit::truncate)
                .filter(TimeRange.ALL.start()::isBefore)
                .distinct()
                .sorted()
                .map(start -> new Bucket(
                        position(start),
                        TimeValues.atPosition(type, position(start)),
                        TimeValues.atPosition(type, position(unit.add(start, 1)) - step()),
                        1))
                .toList();
        return BucketDivision.of(
                        buckets,
                        BIGINT,
                        type,
                        conditions.stream()
                                .map(condition -> new BucketFilter(condition, evaluation))
                                .toList(),
                        values.stream()
                                .map(value -> new TimeTerm(value, evaluation))
                                .toList())
                .edges()
                .size();
    }

    private long position(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * positionsPerSecond;
    }

    /**
     * Returns how far a bucket's last instant is from its end: a millisecond, or a second in a column that has no less.
     */
    private long step() {
        int precision = type instanceof TimestampType timestamp
                ? timestamp.getPrecision()
                : type instanceof TimestampWithTimeZoneType zoned ? zoned.getPrecision() : 3;
        return precision < 3 ? positionsPerSecond : Math.max(1, positionsPerSecond / 1000);
    }

    private Stream<LocalDateTime> timesIn(Condition condition) {
        Type valueType = condition.domain().getType();
        return TimeValues.order(valueType).stream()
                .flatMap(_ -> condition.domain().getValues().getRanges().getOrderedRanges().stream())
                .flatMap(range -> Stream.concat(range.getLowValue().stream(), range.getHighValue().stream()))
                .flatMap(bound -> time(valueType, bound));
    }

    private Stream<LocalDateTime> timesIn(Expr expression) {
        return switch (expression) {
            case Expr.Literal literal ->
                Stream.ofNullable(literal.value().getValue()).flatMap(value -> time(literal.type(), value));
            case Expr.Apply call -> call.arguments().stream().flatMap(this::timesIn);
            case Expr.Field _ -> Stream.empty();
        };
    }

    private Stream<LocalDateTime> time(Type valueType, Object value) {
        if (TimeValues.isTime(valueType)) {
            return Stream.of(TimeRange.fromMillis(TimeValues.millis(valueType, value)));
        }
        // Smaller numbers are lengths of time, such as 86400.
        boolean epoch = Types.isInteger(type)
                && Types.isInteger(valueType)
                && (long) value / positionsPerSecond > 100_000_000
                && (long) value / positionsPerSecond < Integer.MAX_VALUE;
        return epoch ? Stream.of(TimeRange.fromMillis((long) value / positionsPerSecond * 1000)) : Stream.empty();
    }
}
