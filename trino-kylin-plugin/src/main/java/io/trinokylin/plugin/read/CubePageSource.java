package io.trinokylin.plugin.read;

import static io.trino.spi.type.VarcharType.VARCHAR;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.base.KylinConfig;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.base.MemoryLimits;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Blocks;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rolls up one split, a row group per call, and then returns its groups. If they outgrow the split's memory budget, it
 * starts again on a part of the keys at a time.
 */
public final class CubePageSource extends RowGroupPageSource {
    private static final int PAGE_ROWS = 8192;
    private static final long PAGE_BYTES = 4 << 20;
    private static final int PIECES = 4;

    /** Snapshots smaller than this are loaded without asking first. */
    private static final long SMALL_SNAPSHOTS = 1 << 20;

    /** Creates page sources, and runs roll-ups on the coordinator while a query is planned. */
    public record Factory(
            Storage.Factory storages,
            CuboidReader reader,
            Evaluator.Factory evaluators,
            Accumulators accumulators,
            BlocksHashFactory hashes,
            TypeManager types,
            KylinConfig config,
            MemoryLimits limits) {
        @Inject
        public Factory {}

        public ConnectorPageSource create(
                ConnectorSession session, CubeSplit split, List<ColumnHandle> columns, MemoryContext memory) {
            List<OutputColumn> outputs =
                    columns.stream().map(OutputColumn.class::cast).toList();
            RowGroups rowGroups = new RowGroups(this, session, split);
            long snapshots = snapshotBytes(session, split.parts());
            long reservation = snapshots < SMALL_SNAPSHOTS ? 0 : 3 * snapshots;
            return split.rollup().shape().kind() == ResultShape.Kind.ROWS
                    ? new DetailPageSource(rowGroups, outputs, memory, reservation)
                    : new CubePageSource(this, session, split, rowGroups, outputs, memory, reservation);
        }

        /** Returns about the most that reading some parts holds of lookups' snapshots at one time. */
        public long snapshotBytes(ConnectorSession session, List<CubeSplit.Part> parts) {
            return parts.stream()
                    .map(CubeSplit.Part::reading)
                    .filter(reading -> !reading.lookups().isEmpty())
                    .mapToLong(
                            reading -> evaluators.snapshots(session).estimate(reading.lookups(), reading.expressions()))
                    .max()
                    .orElse(0);
        }

        /**
         * Returns whether the stored top-N lists of a split prove the rows that it is to give or, where estimates are
         * allowed, have enough keys.
         */
        public boolean provesTop(ConnectorSession session, CubeSplit split, Type keyType) {
            return rollUp(session, split)
                    .flatMap(groups -> groups.top(KylinSessionProperties.approximateTopN(session), keyType))
                    .isPresent();
        }

        /** Returns nothing if the groups do not fit in one split's budget. */
        Optional<Groups> rollUp(ConnectorSession session, CubeSplit split) {
            try (RowGroups rowGroups = new RowGroups(this, session, split)) {
                Groups groups = new Groups(this, split, rowGroups, KeyRange.ALL);
                while (rowGroups.hasNext()) {
                    groups.add(rowGroups.next());
                    if (groups.retainedBytes() > limits.rollupBudget(1, 1)) {
                        return Optional.empty();
                    }
                }
                return Optional.of(groups);
            }
        }

        long budget(CubeSplit split) {
            return config.getRollupMemory()
                    .map(DataSize::toBytes)
                    .orElseGet(() -> limits.rollupBudget(
                            split.shares(), Runtime.getRuntime().availableProcessors()));
        }
    }

    private final Factory services;
    private final ConnectorSession session;
    private final CubeSplit split;
    private final List<OutputColumn> columns;
    private final long budget;

    /** The keys that are being rolled up, then those still to come. */
    private final Deque<KeyRange> pieces = new ArrayDeque<>();

    private Groups groups;

    /** The groups to return, once they are complete. */
    private int @Nullable [] output;

    private int returned;

    private CubePageSource(
            Factory services,
            ConnectorSession session,
            CubeSplit split,
            RowGroups rowGroups,
            List<OutputColumn> columns,
            MemoryContext memory,
            long reservation) {
        super(rowGroups, memory, reservation);
        this.services = services;
        this.session = session;
        this.split = split;
        this.columns = columns;
        this.budget = services.budget(split);
        pieces.add(split.byRowGroup() ? KeyRange.ALL : KeyRange.ALL.part(split.share(), split.shares()));
        this.groups = new Groups(services, split, rowGroups, pieces.getFirst());
    }

    /** Returns how many rows make a page of modest size, given the size of some. */
    static int pageRows(long bytes, int rows) {
        return Math.clamp(PAGE_BYTES * rows / Math.max(1, bytes), 1, PAGE_ROWS);
    }

    @Override
    long retainedBytes() {
        return groups.retainedBytes() + (output == null ? 0 : 4L * output.length);
    }

    @Override
    @Nullable
    Page step() {
        if (output == null && rowGroups.hasNext()) {
            groups.add(rowGroups.next());
            if (groups.retainedBytes() > budget) {
                makeRoom();
            }
            return null;
        }
        if (split.rollup().shape().kind() == ResultShape.Kind.TOP) {
            finish();
            return top();
        }
        int[] complete = output == null ? wanted() : output;
        int[] page = Arrays.copyOfRange(
                complete,
                returned,
                Math.min(complete.length, returned + pageRows(groups.retainedBytes(), groups.size())));
        Page result = page.length == 0
                ? null
                : new Page(
                        page.length,
                        columns.stream()
                                .map(column -> Blocks.compact(groups.column(column, page)))
                                .toArray(Block[]::new));
        output = complete;
        returned += page.length;
        if (returned == complete.length) {
            nextPiece();
        }
        return result;
    }

    /** A few groups that are large in themselves cannot be cut up. They stay, under Trino's own limits. */
    private void makeRoom() {
        KeyRange range = pieces.getFirst();
        if (split.byRowGroup()) {
            output = wanted();
        } else if (groups.size() > PIECES && range.to() - range.from() >= PIECES) {
            pieces.removeFirst();
            IntStream.range(0, PIECES).forEach(index -> pieces.addFirst(range.part(index, PIECES)));
            rowGroups.rewind();
            begin();
        }
    }

    private void nextPiece() {
        if (!rowGroups.hasNext()) {
            pieces.removeFirst();
            if (pieces.isEmpty()) {
                finish();
                return;
            }
            rowGroups.rewind();
        }
        begin();
    }

    private void begin() {
        groups = new Groups(services, split, rowGroups, pieces.getFirst());
        output = null;
        returned = 0;
    }

    private int[] wanted() {
        int[] all = IntStream.range(0, groups.size()).toArray();
        return split.topN()
                .filter(first -> first.count() < all.length)
                .map(first -> first.select(
                        services.types().getTypeOperators(),
                        first.columns().stream()
                                .map(column -> groups.column(column, all))
                                .toList()))
                .orElse(all);
    }

    private Page top() {
        Type keyType = columns.stream()
                .filter(column -> column.index() == 0)
                .map(OutputColumn::type)
                .findFirst()
                .orElse(VARCHAR);
        return groups.top(KylinSessionProperties.approximateTopN(session), keyType)
                .orElseThrow()
                .getColumns(columns.stream().mapToInt(OutputColumn::index).toArray());
    }
}
