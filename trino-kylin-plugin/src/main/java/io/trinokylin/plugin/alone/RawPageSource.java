package io.trinokylin.plugin.alone;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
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
import io.trinokylin.plugin.source.ColumnExpressions;
import io.trinokylin.plugin.source.SourceFormat;
import io.trinokylin.plugin.vector.Blocks;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Runs a {@link RawHandle} on one of the source's splits. */
public final class RawPageSource extends BatchPageSource {
    private final RawHandle scan;
    private final List<Expr> outputs;
    private final Evaluator evaluator;
    private final List<String> channels;
    private final ConnectorPageSource source;
    private final MemoryContext memory;
    private long sourceBytes;
    private long rowsRead;

    /** Creates a page source, given a way to open the split for some of the table's columns. */
    public RawPageSource(
            RawHandle scan,
            SourceFormat format,
            List<ColumnHandle> columns,
            Evaluator evaluator,
            MemoryContext memory,
            BiFunction<List<ColumnHandle>, MemoryContext, ConnectorPageSource> open) {
        this.memory = memory;
        this.scan = scan;
        this.outputs = columns.stream()
                .map(column -> new ColumnExpressions(format).of(column).orElseThrow())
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
        Map<String, ColumnHandle> byName = format.columns(scan.scan());
        this.source = open.apply(
                channels.stream()
                        .<ColumnHandle>map(name -> requireNonNull(byName.get(name)))
                        .toList(),
                this::account);
        evaluator.join(scan.joins());
    }

    private void account(long ofSource) {
        sourceBytes = ofSource;
        memory.setBytes(ofSource + evaluator.retainedBytes());
    }

    @Override
    protected @Nullable Page nextPage() {
        // Past its end, a reader of text gives empty pages for ever.
        if (source.isFinished()) {
            finish();
            return null;
        }
        SourcePage page = source.getNextSourcePage();
        if (page == null) {
            return null;
        }
        account(sourceBytes);
        rowsRead += page.getPositionCount();
        Rows rows = new Rows(page.getPositionCount(), field -> page.getBlock(channels.indexOf(field.name())));
        evaluator.filter(rows, scan.conditions());
        return rows.count() == 0
                ? null
                : new Page(
                        rows.count(),
                        outputs.stream()
                                .map(output -> Blocks.compact(
                                        evaluator.evaluate(rows, output).block()))
                                .toArray(Block[]::new));
    }

    @Override
    public long getCompletedBytes() {
        return source.getCompletedBytes();
    }

    @Override
    public OptionalLong getCompletedPositions() {
        return OptionalLong.of(rowsRead);
    }

    @Override
    public long getReadTimeNanos() {
        return source.getReadTimeNanos();
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return source.isBlocked();
    }

    @Override
    public Metrics getMetrics() {
        return source.getMetrics();
    }

    @Override
    public void close() throws IOException {
        super.close();
        evaluator.close();
        source.close();
    }
}
