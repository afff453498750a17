package io.trinokylin.plugin.planning;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trinokylin.plugin.buckets.Bucket;
import io.trinokylin.plugin.buckets.Evaluation;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Segment;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the time buckets that segments have recorded, and remembers what expressions give at their instants. */
public final class BucketIndexes {
    /** One query examines no more buckets than this. */
    private static final int MOST_BUCKETS = 100_000;

    /** A remembered value takes about this many bytes, and all of them may take a fiftieth of the heap. */
    private static final int VALUE_BYTES = 100;

    private static final int BUCKET_BYTES = 120;
    private static final Object NULL = new Object();

    /**
     * All that an expression's value may depend on. A time of day becomes a timestamp on the session's date and with
     * its offset.
     */
    private record Term(Expr expression, TimeZoneKey zone, Locale locale, OffsetDateTime day) {}

    private record Recorded(List<Bucket> buckets, boolean usable) {}

    private final CubePageSource.Factory services;
    private final Map<Term, Map<Object, Object>> values = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .<Term, Map<Object, Object>>build()
            .asMap();
    private final AtomicLong valueCount = new AtomicLong();

    @Inject
    public BucketIndexes(CubePageSource.Factory services) {
        this.services = services;
    }

    /** Returns the files that {@link #read} needs. */
    static List<DataFile> files(Bucketing bucketing, List<Segment> segments) {
        return segments.stream()
                .flatMap(segment -> requireNonNull(segment.summaries().get(bucketing.summaryId())).files().stream())
                .toList();
    }

    /** Returns the buckets of some files together, in the order of their keys. */
    List<Bucket> read(ConnectorSession session, Bucketing bucketing, List<DataFile> files) throws NoMatch {
        if (files.stream().mapToLong(DataFile::rows).sum() > MOST_BUCKETS) {
            throw new NoMatch(
                    NoMatch.Stage.CUBOIDS,
                    "the query reaches over %d buckets of its dimension %s. Add a coarser one",
                    MOST_BUCKETS,
                    bucketing.name());
        }
        Type keyType = services.types().getType(TypeId.of(bucketing.dimension().type()));
        Comparator<Object> times = Comparator.nullsFirst(TimeValues.order(
                        services.types().getType(TypeId.of(bucketing.column().type())))
                .orElseThrow());
        Comparator<Bucket> byKey = comparing(
                Bucket::key, Comparator.nullsLast(TimeValues.order(keyType).orElseThrow()));
        List<Bucket> all = new ArrayList<>();
        for (DataFile file : files) {
            Recorded recorded = services.reader()
                    .cache()
                    .get(
                            List.of(file, Recorded.class),
                            Recorded.class,
                            _ -> BUCKET_BYTES * (file.rows() + 1),
                            () -> load(services.storages().open(session), bucketing, keyType, file));
            if (!recorded.usable()) {
                throw new NoMatch(
                        NoMatch.Stage.COLUMNS,
                        "its dimension %s does not keep the rows without a time apart from the others",
                        bucketing.name());
            }
            all.addAll(recorded.buckets());
        }
        all.sort(byKey);
        List<Bucket> merged = new ArrayList<>(all.size());
        for (Bucket bucket : all) {
            if (merged.isEmpty() || byKey.compare(merged.getLast(), bucket) != 0) {
                merged.add(bucket);
            } else {
                Bucket same = merged.removeLast();
                merged.add(new Bucket(
                        same.key(),
                        times.compare(same.min(), bucket.min()) <= 0 ? same.min() : bucket.min(),
                        times.compare(same.max(), bucket.max()) >= 0 ? same.max() : bucket.max(),
                        same.rows() + bucket.rows()));
            }
        }
        return merged;
    }

    private Recorded load(Storage storage, Bucketing bucketing, Type keyType, DataFile file) {
        List<Expr.Field> columns = Stream.concat(
                        Stream.of(Expr.Field.stored(bucketing.dimension().id(), keyType)),
                        bucketing.states().stream()
                                .map(state -> services.accumulators()
                                        .columns(state.stored())
                                        .getFirst()))
                .toList();
        List<Block> blocks = columns.stream()
                .map(column -> services.reader().wholeColumn(storage, List.of(file), column))
                .toList();
        List<Bucket> buckets = new ArrayList<>();
        boolean usable = true;
        for (int row = 0; row < file.rows(); row++) {
            int position = row;
            IntFunction<@Nullable Object> value =
                    column -> readNativeValue(columns.get(column).type(), blocks.get(column), position);
            Bucket bucket =
                    new Bucket(value.apply(0), value.apply(3), value.apply(4), (long) requireNonNull(value.apply(1)));
            // A double's two zeros, and NaN, have no place of their own in the order of keys.
            usable &= Objects.equals(value.apply(2), bucket.key() == null ? 0 : bucket.rows())
                    && !(bucket.key() instanceof Double number && (number.isNaN() || number.equals(-0.0)));
            buckets.add(bucket);
        }
        return new Recorded(buckets, usable);
    }

    /**
     * Returns an evaluation in a session. Trino's interpreter takes microseconds, and dashboards repeat their
     * expressions, so results are shared between queries.
     */
    Evaluation evaluation(ConnectorSession session) {
        OffsetDateTime day = session.getStart()
                .atZone(session.getTimeZoneKey().getZoneId())
                .toOffsetDateTime()
                .truncatedTo(ChronoUnit.DAYS);
        return expression -> {
            if (valueCount.get() > Runtime.getRuntime().maxMemory() / 50 / VALUE_BYTES) {
                values.clear();
                valueCount.set(0);
            }
            Map<Object, Object> known = values.computeIfAbsent(
                    new Term(expression, session.getTimeZoneKey(), session.getLocale(), day),
                    _ -> new ConcurrentHashMap<>());
            Type columnType = expression.fields().findFirst().map(Expr::type).orElse(BIGINT);
            Supplier<Function<NullableValue, Optional<NullableValue>>> interpreter =
                    Suppliers.memoize(() -> services.evaluators().interpreter(session, expression));
            boolean constant = expression.fields().findAny().isEmpty();
            return argument -> {
                Object column = constant ? null : argument;
                Object result = known.get(requireNonNullElse(column, NULL));
                if (result == null) {
                    result = interpreter
                            .get()
                            .apply(new NullableValue(columnType, column))
                            .map(value -> requireNonNullElse(value.getValue(), NULL))
                            .orElse(Evaluation.FAILED);
                    known.put(requireNonNullElse(column, NULL), result);
                    valueCount.addAndGet(result instanceof Slice text ? 1 + text.length() / VALUE_BYTES : 1);
                }
                return NULL.equals(result) ? null : result;
            };
        };
    }
}
