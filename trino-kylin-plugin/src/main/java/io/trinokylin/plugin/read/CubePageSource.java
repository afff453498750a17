package io.trinokylin.plugin.read;

import com.google.common.collect.FluentIterable;
import com.google.inject.Inject;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.measure.Accumulators;
import io.trinokylin.plugin.scan.BatchPageSource;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Footer;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.store.segment.DataFile;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rolls up one split, a row group per call, and then returns its groups. */
public final class CubePageSource extends BatchPageSource {
    private static final int PAGE_ROWS = 8192;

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
            return new CubePageSource(
                    this,
                    session,
                    split,
                    columns.stream().map(OutputColumn.class::cast).toList(),
                    memory);
        }
    }

    private record RowGroup(CubeSplit.Reading reading, DataFile file, int index, int rows) {}

    private final Factory services;
    private final Storage storage;
    private final CubeSplit split;
    private final List<OutputColumn> columns;
    private final MemoryContext memory;
    private final Evaluator evaluator;
    private final Groups groups;
    private final Set<Expr.Field> stateColumns;
    private final Iterator<RowGroup> rowGroups;
    private int @Nullable [] output;
    private int returned;
    private long rowsRead;

    private CubePageSource(
            Factory services,
            ConnectorSession session,
            CubeSplit split,
            List<OutputColumn> columns,
            MemoryContext memory) {
        this.services = services;
        this.storage = services.storages().open(session);
        this.split = split;
        this.columns = columns;
        this.memory = memory;
        this.evaluator = services.evaluators().create(session);
        this.groups = new Groups(
                split,
                evaluator,
                services.accumulators(),
                services.hashes(),
                services.types().getTypeOperators());
        this.stateColumns = groups.stateColumns();
        this.rowGroups = FluentIterable.from(split.parts())
                .transformAndConcat(part ->
                        FluentIterable.from(part.files()).transformAndConcat(file -> prune(part.reading(), file)))
                .iterator();
    }

    private List<RowGroup> prune(CubeSplit.Reading reading, DataFile file) {
        Footer footer = services.reader().footer(storage, file);
        IntStream candidates = IntStream.range(0, footer.rowGroupCount())
                .filter(index -> !split.byRowGroup() || index % split.shares() == split.share());
        for (Condition condition : reading.conditions()) {
            if (condition.expression() instanceof Expr.Field field
                    && field.relation().isEmpty()) {
                List<Domain> domains = footer.domains(field);
                candidates = candidates.filter(index -> condition.domain().overlaps(domains.get(index)));
            }
        }
        return candidates
                .mapToObj(index -> new RowGroup(reading, file, index, footer.rows(index)))
                .toList();
    }

    @Override
    protected @Nullable Page nextPage() {
        if (rowGroups.hasNext()) {
            rollUp(rowGroups.next());
            return null;
        }
        if (output == null) {
            int[] all = IntStream.range(0, groups.size()).toArray();
            output = split.topN()
                    .filter(first -> first.count() < all.length)
                    .map(first -> first.select(
                            services.types().getTypeOperators(),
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
                                .map(column -> groups.column(column, page))
                                .toArray(Block[]::new));
    }

    private void rollUp(RowGroup rowGroup) {
        Rows rows = new Rows(
                rowGroup.rows(),
                column -> count(services.reader()
                        .column(storage, rowGroup.file(), rowGroup.index(), column, !stateColumns.contains(column))));
        rowsRead += rowGroup.rows();
        evaluator.join(rowGroup.reading().lookups());
        evaluator.filter(rows, rowGroup.reading().conditions());
        if (rows.count() > 0) {
            groups.add(rows, rowGroup.reading().values());
            memory.setBytes(groups.retainedBytes());
        }
    }

    @Override
    public OptionalLong getCompletedPositions() {
        return OptionalLong.of(rowsRead);
    }
}
