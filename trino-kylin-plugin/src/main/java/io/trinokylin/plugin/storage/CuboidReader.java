package io.trinokylin.plugin.storage;

import static com.google.common.base.Throwables.getRootCause;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.trino.filesystem.Location;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.reader.MetadataReader;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.base.KylinConfig;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.model.State;
import io.trinokylin.store.segment.DataFile;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads cuboid files, through a {@link FileCache}. */
public final class CuboidReader {
    private static final ParquetReaderOptions OPTIONS = ParquetReaderOptions.builder()
            .withSmallFileThreshold(DataSize.ofBytes(0))
            .withMaxReadBlockSize(DataSize.of(4, DataSize.Unit.MEGABYTE))
            .build();
    private static final int VERIFIED_AT_ONCE = 4 << 20;

    private record ChunkKey(DataFile file, int rowGroup, Expr.Field column, boolean dimension) {}

    private final FileCache cache;
    private final BlocksHashFactory hashes;

    @Inject
    public CuboidReader(KylinConfig config, BlocksHashFactory hashes) {
        this.hashes = hashes;
        this.cache = new FileCache(config.getCacheSize().toBytes());
    }

    public FileCache cache() {
        return cache;
    }

    public Footer footer(Storage storage, DataFile file) {
        return cache.get(
                file,
                Footer.class,
                Footer::retainedBytes,
                () -> open(
                        storage,
                        file,
                        source -> new Footer(source.getId(), MetadataReader.readFooter(source, Optional.empty()))));
    }

    /**
     * Returns one column of a row group. A dimension comes as a dictionary, so that work on it is done once per value.
     */
    public Block column(Storage storage, DataFile file, int rowGroup, Expr.Field column, boolean dimension) {
        return cache.get(
                new ChunkKey(file, rowGroup, column, dimension),
                Block.class,
                Block::getRetainedSizeInBytes,
                () -> dimension
                        ? toDictionary(column.type(), pages -> read(storage, file, rowGroup, column, pages))
                        : uncachedColumn(storage, file, rowGroup, column));
    }

    /** Returns one column of a row group that will be read once, and so should push nothing out of the cache. */
    public Block uncachedColumn(Storage storage, DataFile file, int rowGroup, Expr.Field column) {
        Footer footer = footer(storage, file);
        if (footer.isAllNull(rowGroup, column)) {
            return RunLengthEncodedBlock.create(column.type(), null, footer.rows(rowGroup));
        }
        BlockBuilder values = column.type().createBlockBuilder(null, footer.rows(rowGroup));
        read(storage, file, rowGroup, column, page -> values.appendBlockRange(page, 0, page.getPositionCount()));
        return values.buildValueBlock();
    }

    /** Returns one column of all the rows of some files, followed by one NULL. It is not cached. */
    public Block wholeColumn(Storage storage, List<DataFile> files, Expr.Field column) {
        return toDictionary(column.type(), pages -> {
            for (DataFile file : files) {
                for (int rowGroup = 0; rowGroup < footer(storage, file).rowGroupCount(); rowGroup++) {
                    read(storage, file, rowGroup, column, pages);
                }
            }
            pages.accept(writeNativeValue(column.type(), null));
        });
    }

    /** Returns the total of a file's count of rows, or 0 if it has none. */
    public long sourceRows(Storage storage, DataFile file) {
        Expr.Field count = Expr.Field.stored(State.ROWS.id(), BIGINT);
        Footer footer = footer(storage, file);
        return IntStream.range(0, footer.has(count) ? footer.rowGroupCount() : 0)
                .mapToLong(rowGroup -> Arrays.stream(
                                new Vector(BIGINT, uncachedColumn(storage, file, rowGroup, count)).bits())
                        .sum())
                .sum();
    }

    /** Reads all of a file from the storage, and fails unless it is as it was written. */
    public void verify(Storage storage, DataFile file) {
        Location location = storage.locate(file.path());
        try (ParquetDataSource source = new Checksums.Reading(
                storage.fileSystem().newInputFile(location, file.bytes()),
                file.bytes(),
                readChecksums(storage, location),
                OPTIONS)) {
            long length = storage.fileSystem().newInputFile(location).length();
            if (length != file.bytes()) {
                throw new Checksums.Mismatch(Math.min(length, file.bytes()));
            }
            for (long position = 0; position < length; position += VERIFIED_AT_ONCE) {
                requireNonNull(source.readFully(position, (int) Math.min(VERIFIED_AT_ONCE, length - position)));
            }
        } catch (IOException | RuntimeException e) {
            throw failure(location, e);
        }
    }

    /**
     * Returns whether {@link #verify} failed because the file is missing or has changed. Any other failure is the
     * storage's own, and may pass.
     */
    public static boolean isDamage(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof FileNotFoundException || cause instanceof Checksums.Mismatch);
    }

    /** No value is ever held twice, so a long text that many rows share takes its room once. */
    private Block toDictionary(Type type, Consumer<Consumer<Block>> source) {
        DictionaryEncoder encoder = DictionaryEncoder.exact(type, hashes);
        IntArrayList codes = new IntArrayList();
        source.accept(page -> codes.addElements(codes.size(), encoder.encode(page)));
        return encoder.size() == 1
                ? RunLengthEncodedBlock.create(encoder.values(), codes.size())
                : encoder.decode(codes.toIntArray());
    }

    private void read(Storage storage, DataFile file, int rowGroup, Expr.Field column, Consumer<Block> pages) {
        Footer footer = footer(storage, file);
        open(storage, file, source -> {
            footer.read(
                    source, OPTIONS, rowGroup, column, page -> pages.accept(StorageTypes.decode(column.type(), page)));
            return footer;
        });
    }

    private static byte[] readChecksums(Storage storage, Location location) {
        try (InputStream input = storage.fileSystem()
                .newInputFile(location.appendSuffix(Checksums.SUFFIX))
                .newStream()) {
            return input.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface Read<T> {
        T from(ParquetDataSource source) throws IOException;
    }

    private <T> T open(Storage storage, DataFile file, Read<T> read) {
        Location location = storage.locate(file.path());
        try (ParquetDataSource source = new Checksums.Reading(
                storage.fileSystem().newInputFile(location, file.bytes()),
                file.bytes(),
                cache.get(location, byte[].class, bytes -> 200 + bytes.length, () -> readChecksums(storage, location)),
                OPTIONS)) {
            return read.from(source);
        } catch (IOException | RuntimeException e) {
            cache.forget(location);
            throw failure(location, e);
        }
    }

    private static TrinoException failure(Location location, Exception cause) {
        return new TrinoException(
                KylinErrorCode.KYLIN_STORAGE_ERROR,
                "Cannot read cuboid file %s: %s".formatted(location, getRootCause(cause)),
                cause);
    }
}
