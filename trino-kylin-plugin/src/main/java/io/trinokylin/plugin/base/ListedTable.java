package io.trinokylin.plugin.base;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

import io.airlift.stats.Distribution;
import io.trino.spi.PageBuilder;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.function.Function;

/** A table whose rows the coordinator lists when it is read. Text may be given as strings. */
public record ListedTable(
        SchemaTableName name,
        List<ColumnMetadata> columns,
        Function<ConnectorAccessControl, List<? extends List<?>>> rows)
        implements SystemTable {
    @Override
    public Distribution getDistribution() {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return new ConnectorTableMetadata(name, columns);
    }

    @Override
    public ConnectorPageSource pageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            TupleDomain<Integer> constraint,
            ConnectorAccessControl access) {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(ListedTable.class.getClassLoader())) {
            PageBuilder page = new PageBuilder(
                    columns.stream().map(ColumnMetadata::getType).toList());
            for (List<?> row : rows.apply(access)) {
                page.declarePosition();
                for (int column = 0; column < columns.size(); column++) {
                    writeNativeValue(
                            columns.get(column).getType(),
                            page.getBlockBuilder(column),
                            row.get(column) instanceof String text ? utf8Slice(text) : row.get(column));
                }
            }
            return new FixedPageSource(List.of(page.build()));
        }
    }
}
