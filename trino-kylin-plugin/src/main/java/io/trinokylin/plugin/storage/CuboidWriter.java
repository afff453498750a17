package io.trinokylin.plugin.storage;

import static com.google.common.base.Throwables.getRootCause;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trinokylin.store.segment.ReadCost.ROW_GROUP_ROWS;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.airlift.units.DataSize;
import io.trino.filesystem.Location;
import io.trino.parquet.writer.ParquetSchemaConverter;
import io.trino.parquet.writer.ParquetWriter;
import io.trino.parquet.writer.ParquetWriterOptions;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.Ids;
import io.trinokylin.store.model.State;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Segment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.parquet.format.CompressionCodec;
import org.joda.time.DateTimeZone;

/** Writes one cuboid file. Row groups are small, because they are the unit of pruning and of caching. */
public final class CuboidWriter {

    private static final long ROW_GROUP_BYTES = 16 << 20;

    private CuboidWriter() {}

    /** Parquet limits a row group's compressed size, and readers hold it decoded, so wide rows get fewer to a group. */
    private static ParquetWriterOptions options(List<Block> sample) {
        long rowBytes = sample.stream().mapToLong(Block::getSizeInBytes).sum()
                / sample.getFirst().getPositionCount();
        int rows = Math.clamp(ROW_GROUP_BYTES / Math.max(1, rowBytes), 8, ROW_GROUP_ROWS);
        return ParquetWriterOptions.builder()
                .setMaxRowGroupRowCount(rows)
                .setMaxBlockSize(DataSize.ofBytes(ROW_GROUP_BYTES))
                // The first page decides whether a column gets a dictionary, and trying one on sums is slow.
                .setMaxPageValueCount(ROW_GROUP_ROWS / 4)
                .setBatchSize(rows / 8)
                .build();
    }

    /** Writes one or more batches of columns to a new file in the directory. */
    public static DataFile write(
            Storage storage, String directory, List<Expr.Field> columns, Iterator<List<Block>> source) {
        PeekingIterator<List<Block>> batches = Iterators.peekingIterator(source);
        int counts = Iterables.indexOf(columns, column -> column.name().equals(State.ROWS.id()));
        long sourceRows = 0;
        String name = Ids.random() + ".parquet";
        Location location = storage.locate(directory + "/" + name);
        ParquetSchemaConverter schema = new ParquetSchemaConverter(
                columns.stream().map(column -> StorageTypes.of(column.type())).toList(),
                columns.stream().map(Expr.Field::name).toList(),
                false,
                false);
        long rows = 0;
        try (Checksums.Writing output = new Checksums.Writing(
                storage.fileSystem().newOutputFile(location).create())) {
            ParquetWriter writer = new ParquetWriter(
                    output,
                    schema.getMessageType(),
                    schema.getPrimitiveTypes(),
                    options(requireNonNull(batches.peek())),
                    CompressionCodec.ZSTD,
                    "kylin-format-" + Segment.FILE_FORMAT,
                    Optional.of(DateTimeZone.UTC),
                    Optional.empty());
            while (batches.hasNext()) {
                List<Block> batch = requireNonNull(batches.next());
                Page page = new Page(IntStream.range(0, columns.size())
                        .mapToObj(
                                index -> StorageTypes.encode(columns.get(index).type(), batch.get(index)))
                        .toArray(Block[]::new));
                writer.write(page);
                rows += page.getPositionCount();
                sourceRows += counts < 0
                        ? 0
                        : Arrays.stream(new Vector(BIGINT, batch.get(counts)).bits())
                                .sum();
            }
            writer.close();
            storage.fileSystem()
                    .newOutputFile(location.appendSuffix(Checksums.SUFFIX))
                    .createOrOverwrite(output.checksums());
            return new DataFile(
                    directory,
                    name,
                    rows,
                    output.count(),
                    counts < 0 ? OptionalLong.empty() : OptionalLong.of(sourceRows));
        } catch (IOException | UncheckedIOException e) {
            throw new TrinoException(
                    KylinErrorCode.KYLIN_STORAGE_ERROR,
                    "Cannot write cuboid file %s: %s"
                            .formatted(location, getRootCause(e).getMessage()),
                    e);
        }
    }
}
