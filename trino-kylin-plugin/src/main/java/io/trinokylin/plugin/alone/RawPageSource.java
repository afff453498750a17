package io.trinokylin.plugin.alone;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.scan.BatchPageSource;
import io.trinokylin.plugin.scan.Evaluator;
import io.trinokylin.plugin.scan.Rows;
import io.trinokylin.plugin.source.HiveTables;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Runs a {@link RawScan} on one of Hive's splits. */
public final class RawPageSource extends BatchPageSource {
    private final RawScan scan;
    private final List<Expr> outputs;
    private final Evaluator evaluator;
    private final List<String> channels;
    private final ConnectorPageSource hive;
    private final MemoryContext memory;
    private long hiveBytes;
    private long rowsRead;

    /** Creates a page source, given a way to open the split for some of the table's columns. */
    public RawPageSource(
            RawScan scan,
            List<ColumnHandle> columns,
            Evaluator evaluator,
            MemoryContext memory,
            BiFunction<List<ColumnHandle>, MemoryContext, ConnectorPageSource> open) {
        this.memory = memory;
        this.scan = scan;
        this.outputs = columns.stream()
                .map(column -> ExprColumn.expressionOf(column).orElseThrow())
                .toList();
        this.evaluator = evaluator;
        this.channels = Streams.concat(
                        outputs.stream(),
                        scan.conditions().stream().map(Condition::expression),
                        scan.joins().stream().flatMap(join -> join.foreignKey().stream()))
                .flatMap(Expr::fields)
                .filter(field -> field.relation().equals(ExprColumn.FIRST))
                .map(Expr.Field::name)
                .distinct()
                .toList();
        Map<String, HiveColumnHandle> byName =
                Maps.uniqueIndex(HiveTables.columns(scan.table()).toList(), HiveColumnHandle::getName);
        this.hive = open.apply(
                channels.stream()
                        .<ColumnHandle>map(name -> requireNonNull(byName.get(name)))
                        .toList(),
                this::account);
        evaluator.join(scan.joins());
    }

    private void account(long ofHive) {
        hiveBytes = ofHive;
        memory.setBytes(ofHive + evaluator.retainedBytes());
    }

    @Override
    protected @Nullable Page nextPage() {
        // Past its end, a reader of text gives empty pages for ever.
        if (hive.isFinished()) {
            finish();
            return null;
        }
        SourcePage page = hive.getNextSourcePage();
        if (page == null) {
            return null;
        }
        account(hiveBytes);
        rowsRead += page.getPositionCount();
        Rows rows = new Rows(page.getPositionCount(), field -> page.getBlock(channels.indexOf(field.name())));
        evaluator.filter(rows, scan.conditions());
        return rows.count() == 0
                ? null
                : new Page(
                        rows.count(),
                        outputs.stream()
                                .map(output -> Rows.compact(
                                        evaluator.evaluate(rows, output).block()))
                                .toArray(Block[]::new));
    }

    @Override
    public long getCompletedBytes() {
        return hive.getCompletedBytes();
    }

    @Override
    public OptionalLong getCompletedPositions() {
        return OptionalLong.of(rowsRead);
    }

    @Override
    public long getReadTimeNanos() {
        return hive.getReadTimeNanos();
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return hive.isBlocked();
    }

    @Override
    public Metrics getMetrics() {
        return hive.getMetrics();
    }

    @Override
    public void close() throws IOException {
        super.close();
        evaluator.close();
        hive.close();
    }
}
