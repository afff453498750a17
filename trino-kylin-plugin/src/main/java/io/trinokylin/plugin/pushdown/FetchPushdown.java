package io.trinokylin.plugin.pushdown;

import static java.util.Objects.requireNonNull;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.expression.Constant;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.source.Source;
import java.util.Map;
import java.util.Optional;

/** The add-on's request for one scan of an answer's remainder. */
record FetchPushdown(QueryContext context, int number) implements Pushdown {
    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorTableHandle table, Constraint constraint) {
        Source source = context.source();
        return context.remainder(number)
                .filter(remainder -> !(table instanceof KylinHandle || table instanceof ScanWrapper)
                        && remainder.files().table().equals(source.format().name(table)))
                .map(remainder -> {
                    Map<String, ColumnHandle> columns = source.format().columns(table);
                    return new ConstraintApplicationResult<>(
                            new RemainderHandle(
                                    source.table(table)
                                            .onlyPartitions(
                                                    table, remainder.files().partitions()),
                                    remainder.files()),
                            remainder.filter().transformKeys(name -> requireNonNull(columns.get(name))),
                            Constant.TRUE,
                            false);
                });
    }
}
