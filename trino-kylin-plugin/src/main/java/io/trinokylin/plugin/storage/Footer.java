package io.trinokylin.plugin.storage;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.Column;
import io.trino.parquet.Field;
import io.trino.parquet.ParquetCorruptionException;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.ParquetTypeUtils;
import io.trino.parquet.metadata.BlockMetadata;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.metadata.FileMetadata;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.metadata.PrunedBlockMetadata;
import io.trino.parquet.predicate.TupleDomainParquetPredicate;
import io.trino.parquet.reader.ParquetReader;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.vector.Comparisons;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.store.segment.Extent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.MessageType;
import org.joda.time.DateTimeZone;

/** A cuboid file's metadata. */
public final class Footer {
    private final ParquetDataSourceId id;
    private final FileMetadata metadata;
    private final List<BlockMetadata> rowGroups;
    private final Map<Expr.Field, List<Domain>> domains = new ConcurrentHashMap<>();
    private final Map<Expr.Field, Double> magnitudes = new ConcurrentHashMap<>();

    Footer(ParquetDataSourceId id, ParquetMetadata metadata) throws IOException {
        this.id = id;
        this.metadata = metadata.getFileMetaData();
        this.rowGroups = metadata.getBlocks();
    }

    public int rowGroupCount() {
        return rowGroups.size();
    }

    public int rows(int rowGroup) {
        return Math.toIntExact(rowGroups.get(rowGroup).rowCount());
    }

    /** Returns, for each row group, a domain that holds all of a column's values in it. */
    public List<Domain> domains(Expr.Field column) {
        return domains.computeIfAbsent(
                column,
                _ -> rowGroups.stream()
                        .map(rowGroup -> domain(rowGroup, column))
                        .toList());
    }

    /** Returns a bound on the absolute values of a column of integers. */
    public double magnitude(Expr.Field column) {
        return magnitudes.computeIfAbsent(
                column,
                _ -> domains(column).stream()
                        .map(Domain::getValues)
                        .filter(values -> !values.isNone())
                        .map(values -> values.getRanges().getSpan())
                        .flatMap(range -> Stream.of(range.getLowValue(), range.getHighValue()))
                        .mapToDouble(bound -> Math.abs((double) (long) bound.orElse(Long.MIN_VALUE)))
                        .max()
                        .orElse(0));
    }

    private Domain domain(BlockMetadata rowGroup, Expr.Field column) {
        Type type = column.type();
        if (type instanceof TimestampWithTimeZoneType zoned && zoned.isShort()) {
            // The stored bits have the milliseconds above the zone, so they sort by time.
            Domain bits = domain(rowGroup, Expr.Field.stored(column.name(), BIGINT));
            if (bits.getValues().isNone() || bits.getValues().isAll()) {
                return Domain.all(type);
            }
            io.trino.spi.predicate.Range span = bits.getValues().getRanges().getSpan();
            return TimeValues.domain(
                    type,
                    new Extent(
                            TimeValues.position(type, span.getLowBoundedValue()),
                            TimeValues.position(type, span.getHighBoundedValue()),
                            bits.isNullAllowed()));
        }
        // Parquet's statistics leave out NaN, and order neither padded text nor raw bits the way Trino does.
        if (!Comparisons.sortsAsLong(type) && !(type instanceof VarcharType) && !type.equals(BOOLEAN)) {
            return Domain.all(type);
        }
        ColumnDescriptor descriptor = metadata.getSchema().getColumnDescription(new String[] {column.name()});
        ColumnChunkMetadata chunk = chunk(rowGroup, column);
        try {
            return TupleDomainParquetPredicate.getDomain(
                    descriptor, type, chunk.getValueCount(), chunk.getStatistics(), id, DateTimeZone.UTC);
        } catch (ParquetCorruptionException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ColumnChunkMetadata chunk(BlockMetadata rowGroup, Expr.Field column) {
        return rowGroup.columns().stream()
                .filter(candidate -> isOf(candidate, column))
                .findFirst()
                .orElseThrow();
    }

    boolean has(Expr.Field column) {
        return metadata.getSchema().containsField(column.name());
    }

    /**
     * Returns whether a row group's statistics show that a bigint column, such as a sum's higher digit, has no value.
     */
    boolean isAllNull(int rowGroup, Expr.Field column) {
        if (!column.type().equals(BIGINT)) {
            return false;
        }
        Statistics<?> statistics = chunk(rowGroups.get(rowGroup), column).getStatistics();
        return statistics != null && statistics.getNumNulls() == rows(rowGroup);
    }

    /** Returns about the most that a column takes in memory as a dictionary. */
    public long dictionaryBytes(Expr.Field column) {
        return rowGroups.stream()
                .mapToLong(rowGroup -> 4 * rowGroup.rowCount()
                        + rowGroup.columns().stream()
                                .filter(chunk -> isOf(chunk, column))
                                .mapToLong(ColumnChunkMetadata::getTotalUncompressedSize)
                                .sum())
                .sum();
    }

    private static boolean isOf(ColumnChunkMetadata chunk, Expr.Field column) {
        return chunk.getPath().toArray()[0].equals(column.name());
    }

    /** Decodes one column of one row group, a page at a time. */
    void read(
            ParquetDataSource source,
            ParquetReaderOptions options,
            int rowGroup,
            Expr.Field column,
            Consumer<Block> pages)
            throws IOException {
        MessageType schema = metadata.getSchema();
        MessageType requested = new MessageType(schema.getName(), schema.getType(column.name()));
        Type stored = StorageTypes.of(column.type());
        Field field = ParquetTypeUtils.constructField(
                        stored, ParquetTypeUtils.getColumnIO(schema, requested).getChild(0))
                .orElseThrow();
        BlockMetadata block = rowGroups.get(rowGroup);
        RowGroupInfo info = new RowGroupInfo(
                PrunedBlockMetadata.createPrunedColumnsMetadata(
                        block, id, ParquetTypeUtils.getDescriptors(schema, requested)),
                block.fileRowCountOffset(),
                Optional.empty());
        try (ParquetReader reader = new ParquetReader(
                Optional.ofNullable(metadata.getCreatedBy()),
                List.of(new Column(column.name(), field)),
                false,
                List.of(info),
                source,
                DateTimeZone.UTC,
                AggregatedMemoryContext.newSimpleAggregatedMemoryContext(),
                options,
                IllegalStateException::new,
                Optional.empty(),
                Optional.empty(),
                Optional.empty())) {
            for (SourcePage page = reader.nextPage(); page != null; page = reader.nextPage()) {
                pages.accept(page.getBlock(0));
            }
        }
    }

    long retainedBytes() {
        return 2_000L + 1_000L * rowGroups.size() * metadata.getSchema().getFieldCount();
    }
}
