package io.trinokylin.plugin.storage;

import static com.google.common.base.Throwables.getRootCause;
import static com.google.common.base.Throwables.throwIfUnchecked;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.UncheckedExecutionException;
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
import io.trinokylin.plugin.KylinConfig;
import io.trinokylin.plugin.KylinErrorCode;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.rollup.Coder;
import io.trinokylin.store.segment.DataFile;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Reads cuboid files through one bounded cache. The files never change, so nothing in it goes out of date. */
public final class CuboidReader {
    private static final ParquetReaderOptions OPTIONS = ParquetReaderOptions.builder()
            .withSmallFileThreshold(DataSize.ofBytes(0))
            .build();

    private record Entry(Object value, long bytes) {}

    private record ChunkKey(DataFile file, int rowGroup, Expr.Field column, boolean dimension) {}

    private final Cache<Object, Entry> cache;
    private final BlocksHashFactory hashes;
    private final CubeCatalog catalog;

    @Inject
    public CuboidReader(KylinConfig config, BlocksHashFactory hashes, CubeCatalog catalog) {
        this.hashes = hashes;
        this.catalog = catalog;

        this.cache = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(config.getCacheSize().toBytes())
                .weigher((Object _, Entry entry) -> Ints.saturatedCast(entry.bytes()))
                .build();
    }

    public Footer footer(Storage storage, DataFile file) {
        return cached(
                file,
                Footer.class,
                Footer::retainedBytes,
                () -> open(
                        storage,
                        file,
                        source -> new Footer(source.getId(), MetadataReader.readFooter(source, Optional.empty()))));
    }

    /** Returns one column of a row group. A dimension comes as a dictionary, so that work on it is done once per value. */
    public Block column(Storage storage, DataFile file, int rowGroup, Expr.Field column, boolean dimension) {
        return cached(
                new ChunkKey(file, rowGroup, column, dimension), Block.class, Block::getRetainedSizeInBytes, () -> {
                    Block values = uncachedColumn(storage, file, rowGroup, column);
                    return dimension ? toDictionary(column.type(), values) : values;
                });
    }

    /** Returns one column of a row group that will be read once, and so should push nothing out of the cache. */
    public Block uncachedColumn(Storage storage, DataFile file, int rowGroup, Expr.Field column) {
        Footer footer = footer(storage, file);
        return open(
                storage,
                file,
                source -> StorageTypes.decode(column.type(), footer.read(source, OPTIONS, rowGroup, column)));
    }

    /** Returns one column of all the rows of some files, followed by one NULL. */
    public Block wholeColumn(Storage storage, List<DataFile> files, Expr.Field column) {
        return cached(List.of(files, column), Block.class, Block::getRetainedSizeInBytes, () -> {
            BlockBuilder values = column.type().createBlockBuilder(null, 1024);
            for (DataFile file : files) {
                Footer footer = footer(storage, file);
                for (int rowGroup = 0; rowGroup < footer.rowGroupCount(); rowGroup++) {
                    values.appendBlockRange(uncachedColumn(storage, file, rowGroup, column), 0, footer.rows(rowGroup));
                }
            }
            return toDictionary(column.type(), values.appendNull().buildValueBlock());
        });
    }

    private Block toDictionary(Type type, Block values) {
        Coder coder = Coder.exact(type, hashes);
        int[] codes = coder.encode(values);
        return coder.size() == 1 ? RunLengthEncodedBlock.create(coder.values(), codes.length) : coder.decode(codes);
    }

    /** Returns something computed from files alone, from the cache if it is there. */
    public <T> T cached(Object key, Class<T> type, ToLongFunction<T> size, Supplier<T> loader) {
        try {
            return type.cast(cache.get(key, () -> {
                        T value = loader.get();
                        return new Entry(value, size.applyAsLong(value));
                    })
                    .value());
        } catch (ExecutionException | UncheckedExecutionException e) {
            throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        }
    }

    private byte[] checksums(Storage storage, Location location) {
        return cached(location, byte[].class, bytes -> 200 + bytes.length, () -> {
            try (InputStream input = storage.fileSystem()
                    .newInputFile(location.appendSuffix(Checksums.SUFFIX))
                    .newStream()) {
                return input.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private interface Read<T> {
        T from(ParquetDataSource source) throws IOException;
    }

    private <T> T open(Storage storage, DataFile file, Read<T> read) {
        Location location = storage.locate(file.path());
        try (ParquetDataSource source = new Checksums.Reading(
                storage.fileSystem().newInputFile(location, file.bytes()),
                file.bytes(),
                checksums(storage, location),
                OPTIONS)) {
            return read.from(source);
        } catch (IOException | RuntimeException e) {
            // Any other failure may be the storage's own, and pass.
            boolean damaged = Throwables.getCausalChain(e).stream()
                    .anyMatch(cause -> cause instanceof FileNotFoundException
                            || cause instanceof EOFException
                            || cause instanceof Checksums.Mismatch);
            if (damaged) {
                catalog.reportDamage(file);
            }
            throw new TrinoException(
                    KylinErrorCode.KYLIN_STORAGE_ERROR,
                    "Cannot read cuboid file %s: %s%s"
                            .formatted(
                                    location,
                                    getRootCause(e),
                                    damaged
                                            ? ". Queries now read its rows from Hive, and cube-builder sync rebuilds it"
                                            : ""),
                    e);
        }
    }
}
