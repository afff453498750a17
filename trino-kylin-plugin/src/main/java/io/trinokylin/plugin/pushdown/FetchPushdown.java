package io.trinokylin.plugin.pushdown;

import static java.util.Objects.requireNonNull;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.expression.Constant;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.plugin.build.InputHandle;
import io.trinokylin.plugin.planning.QueryContext;
import io.trinokylin.plugin.query.DictionaryScan;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.store.model.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The add-on's request for one of the scans that complete an answer. */
record FetchPushdown(QueryContext context, int number) implements Pushdown {
    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(
            ConnectorTableHandle table, Constraint constraint) {
        if (table instanceof KylinHandle || table instanceof ScanWrapper) {
            return Optional.empty();
        }
        Source source = context.source();
        TableName name = source.format().name(table);
        return context.sideScan(number).flatMap(scan -> switch (scan) {
            case Remainder remainder
            when remainder.files().table().equals(name) -> {
                Map<String, ColumnHandle> columns = source.format().columns(table);
                yield result(
                        new RemainderHandle(
                                source.table(table)
                                        .onlyPartitions(table, remainder.files().partitions()),
                                remainder.files()),
                        remainder.filter().transformKeys(column -> requireNonNull(columns.get(column))));
            }
            case DictionaryScan dictionary
            when dictionary.fact().equals(name) ->
                result(
                        new InputHandle(
                                "dictionary",
                                List.of(new ExprColumn(dictionary.value()), new ExprColumn(dictionary.code())),
                                dictionary.files()),
                        TupleDomain.all());
            default -> Optional.empty();
        });
    }

    private static Optional<ConstraintApplicationResult<ConnectorTableHandle>> result(
            ConnectorTableHandle handle, TupleDomain<ColumnHandle> filter) {
        return Optional.of(new ConstraintApplicationResult<>(handle, filter, Constant.TRUE, false));
    }
}
