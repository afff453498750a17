package io.trinokylin.plugin.scan;

import static java.util.stream.Collectors.toSet;

import io.trino.spi.block.Block;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.FileCache;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.segment.DataFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The columns and indexes of lookups' snapshots that one reader or writer holds. All who hold the same one share one
 * copy, and each accounts for its share.
 */
public final class SnapshotColumns implements AutoCloseable {
    private final CuboidReader reader;
    private final Storage storage;
    private final Map<Object, FileCache.Pin<?>> pins = new HashMap<>();

    public SnapshotColumns(CuboidReader reader, Storage storage) {
        this.reader = reader;
        this.storage = storage;
    }

    /** Returns about how much memory some columns of a snapshot take, with an index, from its footers alone. */
    public long estimate(List<DataFile> files, Collection<Expr.Field> columns) {
        return files.stream()
                .mapToLong(file -> KeyIndex.BYTES_PER_ROW * file.rows()
                        + columns.stream()
                                .mapToLong(reader.footer(storage, file)::dictionaryBytes)
                                .sum())
                .sum();
    }

    /** Returns the same for the columns that some expressions read from lookups. */
    public long estimate(Collection<LookupJoin> joins, Stream<Expr> expressions) {
        Set<Expr.Field> fields = Stream.concat(
                        expressions,
                        joins.stream()
                                .flatMap(join -> Stream.concat(join.foreignKey().stream(), join.primaryKey().stream())))
                .flatMap(Expr::fields)
                .collect(toSet());
        return joins.stream()
                .mapToLong(join -> estimate(
                        join.files(),
                        fields.stream()
                                .filter(field -> field.relation().equals(join.relation())
                                        && join.columns().containsKey(field.name()))
                                .map(join::stored)
                                .toList()))
                .sum();
    }

    /** Returns a column of all of a snapshot's rows, followed by the NULL that unmatched rows get. */
    public Block column(List<DataFile> files, Expr.Field column) {
        return pin(
                List.of(files, column),
                Block.class,
                Block::getRetainedSizeInBytes,
                () -> reader.wholeColumn(storage, files, column));
    }

    public KeyIndex index(List<DataFile> files, List<Expr.Field> key) {
        List<Vector> values = key.stream()
                .map(part -> new Vector(part.type(), column(files, part)))
                .toList();
        return pin(
                List.of(files, key),
                KeyIndex.class,
                KeyIndex::retainedBytes,
                () -> new KeyIndex(values, values.getFirst().block().getPositionCount() - 1));
    }

    private synchronized <T> T pin(Object key, Class<T> type, ToLongFunction<T> size, Supplier<T> loader) {
        return type.cast(pins.computeIfAbsent(key, _ -> reader.cache().pin(key, type, size, loader))
                .value());
    }

    public synchronized long retainedBytes() {
        return pins.values().stream().mapToLong(FileCache.Pin::share).sum();
    }

    /** Lets go of all that it holds. It can be used again afterwards. */
    @Override
    public synchronized void close() {
        pins.values().forEach(FileCache.Pin::release);
        pins.clear();
    }
}
