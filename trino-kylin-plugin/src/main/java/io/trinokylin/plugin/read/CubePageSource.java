package io.trinokylin.plugin.read;

import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import io.trino.spi.type.TypeOperators;
import io.trinokylin.plugin.KylinSessionProperties;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.query.Wanted;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rolls up one split, a row group per call, and then returns its groups. */
public final class CubePageSource extends RowGroupPageSource {
    static final int PAGE_ROWS = 8192;

    /** Creates page sources. */
    public record Factory(
            Storage.Factory storages,
            CuboidReader reader,
            Evaluator.Factory evaluators,
            Accumulators accumulators,
            BlocksHashFactory hashes,
            TypeManager types) {
        @Inject
        public Factory {}

        public ConnectorPageSource create(
                ConnectorSession session, CubeSplit split, List<ColumnHandle> columns, MemoryContext memory) {
            List<OutputColumn> outputs =
                    columns.stream().map(OutputColumn.class::cast).toList();
            RowGroups rowGroups = new RowGroups(this, session, split);
            return split.rollup().wanted().kind() == Wanted.Kind.ROWS
                    ? new DetailPageSource(rowGroups, outputs)
                    : new CubePageSource(this, session, split, rowGroups, outputs, memory);
        }

        /** Returns whether the stored top-N lists of a split prove the rows that it is to give or, where estimates are allowed, have enough keys. */
        public boolean provesTop(ConnectorSession session, CubeSplit split, Type keyType) {
            RowGroups rowGroups = new RowGroups(this, session, split);
            Groups groups = new Groups(this, split, rowGroups);
            while (rowGroups.hasNext()) {
                groups.add(rowGroups.next());
            }
            return groups.top(KylinSessionProperties.approximateTopN(session), keyType)
                    .isPresent();
        }
    }

    private final TypeOperators operators;
    private final ConnectorSession session;
    private final CubeSplit split;

    private final List<OutputColumn> columns;
    private final MemoryContext memory;
    private final Groups groups;
    private int @Nullable [] output;
    private int returned;

    private CubePageSource(
            Factory services,
            ConnectorSession session,
            CubeSplit split,
            RowGroups rowGroups,
            List<OutputColumn> columns,
            MemoryContext memory) {
        super(rowGroups);
        this.operators = services.types().getTypeOperators();
        this.session = session;
        this.split = split;

        this.columns = columns;
        this.memory = memory;
        this.groups = new Groups(services, split, rowGroups);
    }

    @Override
    protected @Nullable Page nextPage() {
        if (rowGroups.hasNext()) {
            groups.add(rowGroups.next());
            memory.setBytes(groups.retainedBytes());
            return null;
        }
        if (split.rollup().wanted().kind() == Wanted.Kind.TOP) {
            finish();
            Type keyType = columns.stream()
                    .filter(column -> column.index() == 0)
                    .map(OutputColumn::type)
                    .findFirst()
                    .orElse(VARCHAR);
            return groups.top(KylinSessionProperties.approximateTopN(session), keyType)
                    .orElseThrow()
                    .getColumns(columns.stream().mapToInt(OutputColumn::index).toArray());
        }
        if (output == null) {
            int[] all = IntStream.range(0, groups.size()).toArray();
            output = split.topN()
                    .filter(first -> first.count() < all.length)
                    .map(first -> first.select(
                            operators,
                            first.columns().stream()
                                    .map(column -> groups.column(column, all))
                                    .toList()))
                    .orElse(all);
        }
        int[] page = Arrays.copyOfRange(output, returned, Math.min(output.length, returned + PAGE_ROWS));
        returned += page.length;
        if (returned == output.length) {
            finish();
        }
        return page.length == 0
                ? null
                : new Page(
                        page.length,
                        columns.stream()
                                .map(column -> Rows.compact(groups.column(column, page)))
                                .toArray(Block[]::new));
    }
}
