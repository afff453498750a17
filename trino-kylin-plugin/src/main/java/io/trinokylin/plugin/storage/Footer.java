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
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.rollup.Comparisons;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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

    private Domain domain(BlockMetadata rowGroup, Expr.Field column) {
        Type type = column.type();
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
                .filter(candidate -> candidate.getPath().toArray()[0].equals(column.name()))
                .findFirst()
                .orElseThrow();
    }

    /** Decodes one column of one row group. */
    Block read(ParquetDataSource source, ParquetReaderOptions options, int rowGroup, Expr.Field column)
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
        Statistics<?> statistics = chunk(block, column).getStatistics();
        if (stored.equals(BIGINT) && statistics != null && statistics.getNumNulls() == block.rowCount()) {
            return RunLengthEncodedBlock.create(stored, null, rows(rowGroup));
        }
        BlockBuilder values = stored.createBlockBuilder(null, rows(rowGroup));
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
                values.appendBlockRange(page.getBlock(0), 0, page.getPositionCount());
            }
        }
        return values.buildValueBlock();
    }

    long retainedBytes() {
        return 2_000L + 1_000L * rowGroups.size() * metadata.getSchema().getFieldCount();
    }
}
