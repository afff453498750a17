package io.trinokylin.plugin.planning;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.freshness.RowDifference;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.source.FileListing;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceRows;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Task;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Tells whether a change to a lookup concerns a segment, by comparing the table with the segment's snapshot. Each
 * version of a lookup is read once.
 */
public final class LookupComparisons {
    private static final long MOST_ROWS = 500_000;
    private static final long MOST_BYTES = 64 << 20;

    /** A file that is younger may still be overwritten without its version changing. */
    private static final Duration CLOCK_RESOLUTION = Duration.ofSeconds(2);

    private final CubePageSource.Factory services;

    /** The hashes of the keys whose rows differ, or nothing if that cannot be told. */
    private final Cache<Object, Optional<LongSet>> changes = CacheBuilder.newBuilder()
            .maximumWeight(4 * MOST_ROWS)
            .weigher((Object _, Optional<LongSet> keys) ->
                    100 + keys.map(LongSet::size).orElse(0))
            .concurrencyLevel(1)
            .build();

    private final Cache<Object, Boolean> verdicts =
            CacheBuilder.newBuilder().maximumSize(100_000).build();

    @Inject
    public LookupComparisons(CubePageSource.Factory services) {
        this.services = services;
    }

    /** Returns whether each of a segment's rows finds in the lookup what it found when it was built. */
    boolean findsSameRows(
            Source source, BuiltCube cube, Join join, Segment segment, ConnectorTableHandle scan, FileListing listing) {
        StoredTable snapshot = requireNonNull(segment.lookups().get(join.id())).snapshot();
        List<Column> columns = cube.columns(join.alias()).stream()
                .filter(column -> snapshot.dimensions().contains(column.id()))
                .toList();
        List<Column> key = join.primaryKey().stream()
                .flatMap(part -> part.asColumn().stream())
                .toList();
        if (!join.snapshotted()
                || key.size() < join.keys().size()
                || snapshot.rows() > MOST_ROWS
                || listing.files().values().stream()
                                .mapToLong(FileListing.File::bytes)
                                .sum()
                        > MOST_BYTES) {
            return false;
        }
        boolean certain = listing.files().values().stream()
                .allMatch(file -> file.modified() < System.currentTimeMillis() - CLOCK_RESOLUTION.toMillis());
        Object version = List.of(
                listing.digest(),
                snapshot.files(),
                columns,
                certain ? "" : source.session().getQueryId());
        Optional<LongSet> changed = cached(
                changes, version, () -> changedKeys(source, scan, listing.pin(join.table()), snapshot, columns, key));
        if (changed.isEmpty() || changed.get().isEmpty()) {
            return changed.isPresent();
        }
        // The segment does not know the keys of the rows that the model's filter dropped, and a change may let those
        // in.
        StoredTable used = segment.summaries().get(join.id());
        return used != null
                && cube.model().filter().stream()
                        .flatMap(filter -> filter.columns().stream())
                        .allMatch(Column::ofFact)
                && cached(
                        verdicts,
                        List.of(version, used.files()),
                        () -> !usesAny(source, used, join.foreignKey(), changed.get()));
    }

    private static <T> T cached(Cache<Object, T> cache, Object key, Supplier<T> loader) {
        T known = cache.getIfPresent(key);
        if (known != null) {
            return known;
        }
        // Trino does not account for the coordinator's memory, so one comparison runs at a time.
        synchronized (cache) {
            T value = requireNonNullElseGet(cache.getIfPresent(key), loader);
            cache.put(key, value);
            return value;
        }
    }

    private Optional<LongSet> changedKeys(
            Source source,
            ConnectorTableHandle scan,
            Task.Pin files,
            StoredTable snapshot,
            List<Column> columns,
            List<Column> key) {
        int[] keyChannels = key.stream().mapToInt(columns::indexOf).toArray();
        RowDifference difference = new RowDifference(keyChannels);
        read(source, snapshot, Lists.transform(columns, Column::expression), difference::addOld);
        boolean complete = SourceRows.read(source, scan, files, Lists.transform(columns, Column::name), page -> {
            difference.addNew(IntStream.range(0, columns.size())
                    .mapToObj(channel -> new Vector(type(columns.get(channel).type()), page.getBlock(channel)))
                    .toList());
            return difference.keys() <= 2 * MOST_ROWS;
        });
        return complete ? difference.changedKeys() : Optional.empty();
    }

    private boolean usesAny(Source source, StoredTable keys, List<ModelExpression> foreignKey, LongSet changed) {
        AtomicBoolean found = new AtomicBoolean();
        read(
                source,
                keys,
                foreignKey,
                rows -> found.compareAndSet(
                        false,
                        IntStream.range(0, rows.getFirst().block().getPositionCount())
                                .anyMatch(row ->
                                        RowDifference.hash(rows, row).stream().anyMatch(changed::contains))));
        return found.get();
    }

    private void read(Source source, StoredTable table, List<ModelExpression> columns, Consumer<List<Vector>> reader) {
        Storage storage = services.storages().open(source.session());
        List<Expr.Field> fields = columns.stream()
                .map(column -> Expr.Field.stored(column.id(), type(column.type())))
                .toList();
        for (DataFile file : table.files()) {
            IntStream.range(0, services.reader().footer(storage, file).rowGroupCount())
                    .forEach(rowGroup -> reader.accept(fields.stream()
                            .map(field -> new Vector(
                                    field.type(), services.reader().uncachedColumn(storage, file, rowGroup, field)))
                            .toList()));
        }
    }

    private Type type(String name) {
        return services.types().getType(TypeId.of(name));
    }
}
