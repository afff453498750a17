package io.trinokylin.plugin.build;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.airlift.units.DataSize;
import io.trino.spi.TrinoException;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.KeyIndex;
import io.trinokylin.plugin.scan.SnapshotColumns;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.task.Output;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A snapshot that a writer joins to the rows of an insert. Its rows are known by their positions, and the one after the
 * last is no match.
 */
final class LookupRows {
    private final Output.Snapshot snapshot;
    private final int missing;
    private final Map<String, Supplier<Vector>> columns = new HashMap<>();
    private final Supplier<KeyIndex> index;
    private final SnapshotColumns loaded;

    LookupRows(CuboidSink.Factory services, Storage storage, Output.Snapshot snapshot) {
        this.snapshot = snapshot;
        List<DataFile> files = snapshot.table().files();
        this.missing = Math.toIntExact(files.stream().mapToLong(DataFile::rows).sum());
        List<Expr.Field> fields = snapshot.table().dimensions().stream()
                .map(column -> Expr.Field.stored(column.id(), services.type(column)))
                .toList();
        this.loaded = new SnapshotColumns(services.reader(), storage);
        long bytes = loaded.estimate(files, fields);
        if (bytes > services.limits().heap() / 4) {
            throw new TrinoException(
                    NOT_SUPPORTED,
                    "A lookup's dimensions take %s, too much for a snapshot on this server. Make its widest columns derived, or give its join the line 'snapshot: false'"
                            .formatted(DataSize.succinctBytes(bytes)));
        }
        fields.forEach(field -> columns.put(
                field.name(), Suppliers.memoize(() -> new Vector(field.type(), loaded.column(files, field)))));
        this.index = Suppliers.memoize(() -> loaded.index(
                files,
                fields.stream()
                        .filter(field ->
                                field.name().equals(snapshot.primaryKey().orElseThrow()))
                        .toList()));
    }

    long retainedBytes() {
        return loaded.retainedBytes();
    }

    void close() {
        loaded.close();
    }

    /** Returns the position of each row's match. */
    int[] find(Function<String, Vector> insert) {
        Vector link = insert.apply(snapshot.link());
        if (snapshot.primaryKey().isPresent()) {
            return index.get().find(List.of(link));
        }
        long[] bits = link.bits();
        boolean[] unmatched = link.nulls();
        int[] positions = new int[bits.length];
        for (int row = 0; row < positions.length; row++) {
            positions[row] = unmatched != null && unmatched[row] ? missing : (int) bits[row];
        }
        return positions;
    }

    boolean has(String column) {
        return columns.containsKey(column) || column.equals(snapshot.matched());
    }

    /** Returns a column as a dictionary over the snapshot, so that no text is copied or hashed for a row. */
    Vector column(String column, int[] positions) {
        if (column.equals(snapshot.matched())) {
            return new Vector(BOOLEAN, Evaluator.matched(positions, missing));
        }
        Vector all = whole(column);
        return new Vector(all.type(), Blocks.gather(all.block(), positions));
    }

    private Vector whole(String column) {
        return requireNonNull(columns.get(column)).get();
    }

    /** Returns the positions as numbers. Coders learn only the values of rows that are met. */
    KeyEncoding encoding(Map<String, DictionaryEncoder> encoders) {
        return new KeyEncoding() {
            @Override
            public int size() {
                return missing + 1;
            }

            @Override
            public int[] codes(String dimension, int[] positions) {
                return requireNonNull(encoders.get(dimension))
                        .encode(column(dimension, positions).block());
            }
        };
    }
}
