package io.trinokylin.plugin.buckets;

import static io.trino.spi.expression.StandardFunctions.COALESCE_FUNCTION_NAME;
import static io.trino.spi.type.DoubleType.DOUBLE;

import com.google.common.base.Suppliers;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.store.time.TimeRange;
import io.trinokylin.store.time.Unit;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression of one column of times, which can be examined for each bucket without seeing its rows.
 *
 * <p>It is constant in a bucket if it reads no field that changes there, or if it is monotonic there and has the same
 * value at the first and the last instant. Each call is judged by one of those rules, given what is known of its
 * arguments.
 */
public final class TimeTerm {
    private static final long YEAR_1000 = TimeRange.toMillis(LocalDateTime.of(1000, 1, 1, 0, 0));
    private static final long YEAR_9999 = TimeRange.toMillis(LocalDateTime.of(9999, 1, 1, 0, 0));
    private static final Map<String, IntPredicate> COMPARISONS = Map.of(
            "$less_than",
            order -> order < 0,
            "$less_than_or_equal",
            order -> order <= 0,
            "$greater_than",
            order -> order > 0,
            "$greater_than_or_equal",
            order -> order >= 0);

    private final Expr expression;
    private final Evaluation evaluation;
    private final boolean readsColumn;
    private final List<TimeTerm> arguments;
    private final Evaluation.Prepared value;
    private final Optional<TimeFields.Read> fields;
    private final List<Monotonicity> monotonicity;
    private final Map<Object, TimeTerm> helpers = new HashMap<>();

    public TimeTerm(Expr expression, Evaluation evaluation) {
        this.expression = expression;
        this.evaluation = evaluation;
        this.readsColumn = expression.fields().findAny().isPresent();
        this.arguments = expression instanceof Apply call
                ? call.arguments().stream()
                        .map(argument -> new TimeTerm(argument, evaluation))
                        .toList()
                : List.of();
        this.value = prepare(expression, arguments, evaluation);
        this.fields = expression instanceof Apply call ? TimeFields.readBy(call) : Optional.empty();
        this.monotonicity = IntStream.range(0, arguments.size())
                .mapToObj(index -> Monotonicity.of((Apply) expression, index))
                .toList();
    }

    /**
     * Returns whether a rule knows every function that is applied to the column itself. If not, no bucket of two
     * instants will do.
     */
    public static boolean mayBeConstant(Apply call) {
        return IntStream.range(0, call.arguments().size()).allMatch(index -> switch (call.argument(index)) {
            case Field _ ->
                Monotonicity.of(call, index) != Monotonicity.NONE
                        || TimeFields.readBy(call).isPresent()
                        || call.calls(Exprs.CASE)
                        || call.calls(COALESCE_FUNCTION_NAME);
            case Apply inner -> mayBeConstant(inner);
            case Literal _ -> true;
        });
    }

    /**
     * The constant of a comparison changes from query to query, so it is made here, and only the other side's values
     * are worth remembering.
     */
    private static Evaluation.Prepared prepare(Expr expression, List<TimeTerm> arguments, Evaluation evaluation) {
        if (!(expression instanceof Apply call)) {
            return column ->
                    expression instanceof Literal literal ? literal.value().getValue() : column;
        }
        IntPredicate test = COMPARISONS.get(call.function());
        Optional<Comparator<Object>> order = test != null
                        && call.argument(0).type().equals(call.argument(1).type())
                        && !call.argument(0).type().equals(DOUBLE)
                ? TimeValues.order(call.argument(0).type())
                : Optional.empty();
        if (test == null || order.isEmpty()) {
            Supplier<Evaluation.Prepared> prepared = Suppliers.memoize(() -> evaluation.prepare(call));
            return column -> prepared.get().at(column);
        }
        return column -> {
            Object left = arguments.get(0).at(column);
            Object right = arguments.get(1).at(column);
            if (failed(left) || failed(right)) {
                return Evaluation.FAILED;
            }
            return (left == null || right == null)
                    ? null
                    : test.test(order.get().compare(left, right));
        };
    }

    /** Returns the value for one value of the column, or {@link Evaluation#FAILED}. */
    public @Nullable Object at(@Nullable Object column) {
        return value.at(column);
    }

    static boolean failed(@Nullable Object value) {
        return Evaluation.FAILED.equals(value);
    }

    public Type type() {
        return expression.type();
    }

    /** Returns whether all of a bucket's rows give the value of its first instant, without failing. */
    boolean isConstant(Bucket bucket) {
        return over(bucket) instanceof Variation.Constant && !failed(at(bucket.min()));
    }

    Variation over(Bucket bucket) {
        if (!readsColumn
                || bucket.min() == null
                || bucket.max() == null
                || bucket.min().equals(bucket.max())) {
            return Variation.CONSTANT;
        }
        if (!(expression instanceof Apply call)) {
            return new Variation.Between(bucket.min(), bucket.max(), false);
        }
        if (call.calls(Exprs.CASE)) {
            return overCase(bucket);
        }
        if (call.calls(COALESCE_FUNCTION_NAME)) {
            return arguments.stream()
                    .filter(operand -> !operand.isConstant(bucket) || operand.at(bucket.min()) != null)
                    .findFirst()
                    .map(operand -> operand.over(bucket))
                    .orElse(Variation.CONSTANT);
        }
        int varying = -1;
        Variation input = Variation.CONSTANT;
        for (int index = 0; index < arguments.size(); index++) {
            Variation argument = arguments.get(index).over(bucket);
            if (!(argument instanceof Variation.Constant)) {
                input = varying < 0 ? argument : Variation.UNKNOWN;
                varying = index;
            }
        }
        if (varying < 0 || isDecided(call, bucket)) {
            return Variation.CONSTANT;
        }
        if (isRoundedDown(call)) {
            return helper("quotient", () -> quotient((Apply) call.argument(1))).over(bucket)
                            instanceof Variation.Unknown
                    ? Variation.UNKNOWN
                    : ends(bucket, false);
        }
        return input instanceof Variation.Between between ? overCall(varying, between, bucket) : Variation.UNKNOWN;
    }

    private Variation overCase(Bucket bucket) {
        for (int when = 0; when + 1 < arguments.size(); when += 2) {
            if (!arguments.get(when).isConstant(bucket)) {
                return Variation.UNKNOWN;
            }
            if (Objects.equals(arguments.get(when).at(bucket.min()), true)) {
                return arguments.get(when + 1).over(bucket);
            }
        }
        return arguments.getLast().over(bucket);
    }

    /** One operand that is always false decides an AND, and one that is always true an OR. */
    private boolean isDecided(Apply call, Bucket bucket) {
        boolean or = call.function().equals("$or");
        return (or || call.function().equals("$and"))
                && arguments.stream()
                        .anyMatch(
                                operand -> operand.isConstant(bucket) && Objects.equals(operand.at(bucket.min()), or));
    }

    /** Recognises {@code x - x % n}, which is {@code x / n * n}. */
    private boolean isRoundedDown(Apply call) {
        return call.function().equals("$subtract")
                && call.argument(1) instanceof Apply remainder
                && remainder.arguments().size() == 2
                && Monotonicity.of(remainder, 0) == Monotonicity.WITHIN_QUOTIENT
                && remainder.argument(0).equals(call.argument(0))
                && !arguments.get(1).arguments.get(1).readsColumn;
    }

    private static Expr quotient(Apply remainder) {
        return new Apply("$divide", remainder.arguments(), remainder.type());
    }

    /** Judges a call of which one argument varies. */
    private Variation overCall(int index, Variation.Between input, Bucket bucket) {
        if (fields.isPresent() && index == 0) {
            if (helper(
                            "read",
                            () -> Exprs.truncate(
                                    fields.get().unit(), fields.get().time()))
                    .isConstant(bucket)) {
                return Variation.CONSTANT;
            }
            return fields.get()
                            .risesWithin()
                            .filter(unit -> staysWithin(unit, index, bucket))
                            .isPresent()
                    ? ends(bucket, false)
                    : Variation.UNKNOWN;
        }
        Monotonicity rule = monotonicity.get(index);
        Type type = arguments.get(index).type();
        if (input.onlyByDay() && rule != Monotonicity.READS_DATE) {
            return Variation.UNKNOWN;
        }
        boolean zoned = type instanceof TimestampWithTimeZoneType;
        boolean holds = switch (rule) {
            case NONE -> false;
            case ALWAYS -> true;
            case READS_CLOCK, READS_DATE ->
                !zoned
                        || ZoneChanges.keepsOrder(
                                TimeValues.zone(input.first()),
                                TimeValues.millis(type, input.first()),
                                TimeValues.millis(type, input.last()));
            case THROUGH_LOCAL_TIME -> keptOrder(type, input, bucket);
            case ADDS_MONTHS -> !zoned || (staysWithin(Unit.DAY, index, bucket) && keptOrder(type, input, bucket));
            case AWAY_FROM_OPERANDS -> isAwayFromOperands(index, input, bucket);
            case WITHIN_QUOTIENT ->
                helper("quotient", () -> quotient((Apply) expression)).isConstant(bucket);
            case AS_TEXT ->
                Stream.of(input.first(), input.last())
                        .mapToLong(end -> TimeValues.millis(type, end))
                        .allMatch(millis -> millis >= YEAR_1000 && millis < YEAR_9999);
            case WITHIN_DAY -> staysWithin(Unit.DAY, index, bucket);
        };
        return holds
                ? ends(bucket, rule == Monotonicity.ADDS_MONTHS && !staysWithin(Unit.DAY, index, bucket))
                : Variation.UNKNOWN;
    }

    /** Returns whether an argument is in the same unit of the calendar for all of a bucket's rows. */
    private boolean staysWithin(Unit unit, int index, Bucket bucket) {
        Expr time = arguments.get(index).expression;
        return helper(unit, () -> Exprs.truncate(unit, time)).isConstant(bucket);
    }

    private TimeTerm helper(Object key, Supplier<Expr> definition) {
        return helpers.computeIfAbsent(key, _ -> new TimeTerm(definition.get(), evaluation));
    }

    private boolean keptOrder(Type inputType, Variation.Between input, Bucket bucket) {
        Object first = at(bucket.min());
        Object last = at(bucket.max());
        if (first == null || last == null || failed(first) || failed(last)) {
            return false;
        }
        long from = TimeValues.millis(inputType, input.first());
        long to = TimeValues.millis(inputType, input.last());
        return (!(inputType instanceof TimestampWithTimeZoneType)
                        || ZoneChanges.keepsOrder(TimeValues.zone(input.first()), from, to))
                && ZoneChanges.keptOrder(
                        TimeValues.zone(first),
                        TimeValues.millis(type(), first),
                        TimeValues.millis(type(), last),
                        to - from);
    }

    private boolean isAwayFromOperands(int index, Variation.Between input, Bucket bucket) {
        Type type = arguments.get(index).type();
        Optional<Comparator<Object>> order = TimeValues.order(type);
        TimeTerm other = arguments.get(1 - index);
        if (order.isEmpty()
                || !(other.type().equals(type)
                        || other.type().getTypeParameters().equals(List.of(type)))) {
            return false;
        }
        // Trino evaluates the list of an IN only as a part of it.
        List<TimeTerm> operands =
                other.expression instanceof Apply list && list.function().equals("$array")
                        ? other.arguments
                        : List.of(other);
        return operands.stream().allMatch(operand -> {
            Object each = operand.at(bucket.min());
            return each == null
                    || (!failed(each)
                            && operand.type().equals(type)
                            && Integer.signum(order.get().compare(input.first(), each))
                                            * Integer.signum(order.get().compare(input.last(), each))
                                    > 0);
        });
    }

    /** Returns what follows if the expression is monotonic in the bucket. */
    private Variation ends(Bucket bucket, boolean onlyByDay) {
        Object first = at(bucket.min());
        Object last = at(bucket.max());
        if (first == null || last == null) {
            return Objects.equals(first, last) ? Variation.CONSTANT : Variation.UNKNOWN;
        }
        if (Stream.of(first, last)
                .anyMatch(end -> failed(end) || (end instanceof Double number && !Double.isFinite(number)))) {
            return Variation.UNKNOWN;
        }
        return first.equals(last) && !onlyByDay ? Variation.CONSTANT : new Variation.Between(first, last, onlyByDay);
    }
}
