package io.trinokylin.plugin.planning;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Streams;
import com.google.inject.Inject;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Failures;
import io.trinokylin.plugin.match.Choice;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.read.CubeSplit;
import io.trinokylin.plugin.read.Reading;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.plugin.read.TrialRuns;
import io.trinokylin.plugin.scan.BucketValues;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.StoredState;
import io.trinokylin.store.segment.DataFile;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Shows, while a query is planned, that a cube's answer cannot fail. A cube may evaluate an expression on rows, or in a
 * column, that the query never uses, and it has no way to raise Trino's own error. So an answer that would fail is left
 * to the source.
 */
public final class DryRun {
    /** The coordinator reads no more cuboid rows than this for one answer. */
    private static final long MOST_ROWS = 50_000_000;

    /** Allows for the rounding of the bounds, which are doubles. */
    private static final double MARGIN = 1.001;

    private record Trial(Object subject, TimeZoneKey zone, Locale locale) {}

    private final CubePageSource.Factory rollups;

    /** Files never change, so neither does a verdict. */
    private final Cache<Trial, Boolean> verdicts = CacheBuilder.newBuilder()
            .maximumSize(50_000)
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    /** Trino does not account for the coordinator's memory, so few trials run at once. */
    private final Semaphore running = new Semaphore(2);

    @Inject
    public DryRun(CubePageSource.Factory rollups) {
        this.rollups = rollups;
    }

    /** Returns whether the answer is known to compute every expression and every sum without an error. */
    public boolean succeeds(ConnectorSession session, CubeAnswer answer) {
        TrialRuns runs = new TrialRuns(rollups, session);
        if (sumsMayOverflow(session, answer)) {
            return answer.rowsRead() <= MOST_ROWS
                    && trial(
                            session,
                            answer.rollup(),
                            answer.parts(),
                            () -> runs.compute(CubeSplit.whole(answer.rollup(), answer.parts()), DryRun::isExactSum));
        }
        // A small cuboid that has the same columns mostly shows that no value at all fails, whatever the query's filter
        // is.
        List<CubeSplit.Part> unfiltered = answer.choices().stream()
                .flatMap(choice -> allValues(choice).stream())
                .filter(part -> verdicts.getIfPresent(key(session, part)) == null)
                .toList();
        if (unfiltered.isEmpty()) {
            return true;
        }
        if (unfiltered.stream()
                                .flatMap(part -> part.files().stream())
                                .mapToLong(DataFile::rows)
                                .sum()
                        <= MOST_ROWS
                && trial(session, "", unfiltered, () -> runs.evaluate(unfiltered))) {
            unfiltered.stream()
                    .filter(part -> recurs(List.of(part)))
                    .forEach(part -> verdicts.put(key(session, part), true));
            return true;
        }
        return answer.rowsRead() <= MOST_ROWS
                && trial(session, "", answer.parts(), () -> runs.evaluate(answer.parts()));
    }

    private static Trial key(ConnectorSession session, Object subject) {
        return new Trial(subject, session.getTimeZoneKey(), session.getLocale());
    }

    /** The values of time buckets equal only themselves, so a verdict on them would never be found again. */
    private static boolean recurs(List<CubeSplit.Part> parts) {
        return parts.stream().allMatch(part -> part.reading().buckets().isEmpty());
    }

    private boolean trial(ConnectorSession session, Object computed, List<CubeSplit.Part> parts, BooleanSupplier work) {
        Object subject = List.of(computed, parts);
        Boolean known = verdicts.getIfPresent(key(session, subject));
        if (known != null) {
            return known;
        }
        boolean succeeds;
        running.acquireUninterruptibly();
        try {
            succeeds = work.getAsBoolean();
        } catch (TrinoException e) {
            if (e.getErrorCode().getType() != ErrorType.USER_ERROR) {
                throw e;
            }
            succeeds = false;
        } finally {
            running.release();
        }
        if (recurs(parts)) {
            verdicts.put(key(session, subject), succeeds);
        }
        return succeeds;
    }

    /** Returns how to evaluate the fallible expressions of a choice on all its segment's values, if it has any. */
    private static Optional<CubeSplit.Part> allValues(Choice choice) {
        Reading reading = choice.reading();
        List<Expr> fallible = reading.expressions()
                .flatMap(Failures::fallibleParts)
                .distinct()
                .toList();
        if (fallible.isEmpty()) {
            return Optional.empty();
        }
        List<LookupJoin> lookups = fallible.stream().flatMap(Expr::fields).allMatch(field -> field.inFiles())
                ? List.of()
                : reading.lookups();
        List<BucketValues> buckets = reading.buckets().stream()
                .filter(values -> fallible.stream()
                        .flatMap(Expr::fields)
                        .anyMatch(field -> field.relation().equals(values.relation())))
                .toList();
        Map<Boolean, List<String>> columns = Streams.<Expr>concat(
                        fallible.stream(),
                        buckets.stream().map(BucketValues::key),
                        lookups.stream().flatMap(join -> join.foreignKey().stream()))
                .flatMap(Expr::fields)
                .filter(field -> field.inFiles())
                .map(Expr.Field::name)
                .collect(partitioningBy(choice.cuboid().states()::contains));
        return Optional.of(new CubeSplit.Part(
                new Reading(List.of(), fallible, List.of(), lookups, buckets),
                choice.segment()
                        .smallest(requireNonNull(columns.get(false)), requireNonNull(columns.get(true)))
                        .orElseThrow()
                        .files()));
    }

    private static boolean isExactSum(Rollup.Result result) {
        return result.function() == MeasureFunction.SUM && !TypeUtils.typeHasNaN(result.type());
    }

    private boolean sumsMayOverflow(ConnectorSession session, CubeAnswer answer) {
        Supplier<Storage> storage = Suppliers.memoize(() -> rollups.storages().open(session));
        return answer.rollup().results().stream().filter(DryRun::isExactSum).anyMatch(result -> {
            double limit = Failures.magnitudeOf(result.type()) / MARGIN;
            Type argument = rollups.types()
                    .getType(TypeId.of(answer.rollup()
                            .slots()
                            .get(result.slots().getFirst())
                            .arguments()
                            .getFirst()
                            .type()));
            double sourceRows = answer.choices().stream()
                    .mapToDouble(choice -> (double) choice.segment().sourceRows())
                    .sum();
            if (Failures.magnitudeOf(argument) * sourceRows < limit) {
                return false;
            }

            return answer.choices().stream()
                            .mapToDouble(choice -> choice.reading().feeds().stream()
                                    .filter(feed ->
                                            feed.slot() == result.slots().getFirst())
                                    .mapToDouble(feed -> feedBound(storage.get(), choice, feed))
                                    .sum())
                            .sum()
                    >= limit;
        });
    }

    private double feedBound(Storage storage, Choice choice, Reading.Feed feed) {
        double stored = feed.value().isPresent()
                ? (double) choice.segment().sourceRows()
                : statesBound(storage, choice, feed.stored())
                        / Math.pow(10, Types.scale(rollups.accumulators().argumentType(feed.stored())));
        return feed.operands()
                .mapToDouble(operand -> 1
                        + Failures.magnitude(
                                choice.reading().values().get(operand), part -> columnBound(storage, choice, part)))
                .reduce(stored, (product, factor) -> product * factor);
    }

    private double columnBound(Storage storage, Choice choice, Expr expression) {
        if (!(expression instanceof Expr.Field field && Types.isInteger(field.type()))) {
            return Double.POSITIVE_INFINITY;
        }
        return field.inFiles()
                ? magnitude(storage, choice.cuboid().files(), field)
                : choice.reading().lookups().stream()
                        .filter(join -> join.relation().equals(field.relation()))
                        .mapToDouble(join -> magnitude(storage, join.files(), join.stored(field)))
                        .findFirst()
                        .orElse(Double.POSITIVE_INFINITY);
    }

    /** A stored sum's columns are its digits in base 2^64. */
    private double statesBound(Storage storage, Choice choice, StoredState state) {
        List<Expr.Field> digits = rollups.accumulators().columns(state);
        return (double) choice.cuboid().rows()
                * IntStream.range(0, digits.size())
                        .mapToDouble(place -> Math.scalb(
                                magnitude(storage, choice.cuboid().files(), digits.get(place)), Long.SIZE * place))
                        .sum();
    }

    private double magnitude(Storage storage, List<DataFile> files, Expr.Field column) {
        return files.stream()
                .mapToDouble(file -> rollups.reader().footer(storage, file).magnitude(column))
                .max()
                .orElse(0);
    }
}
