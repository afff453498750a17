package io.trinokylin.plugin.build;

import static io.trino.spi.type.IntegerType.INTEGER;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.plugin.base.KylinHandle;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.task.Task;
import java.util.ArrayList;
import java.util.List;

/** Stored files as a table. */
public record InputHandle(String name, List<ExprColumn> columns, List<DataFile> files) implements KylinHandle {
    static final ExprColumn ROW = new ExprColumn(Expr.Field.stored(Task.ROW, INTEGER));

    /** One file, and how many rows come before it. */
    public record Split(DataFile file, long firstRow) implements ConnectorSplit {
        @Override
        public long getRetainedSizeInBytes() {
            return 300;
        }
    }

    public List<Split> splits() {
        List<Split> splits = new ArrayList<>();
        long rows = 0;
        for (DataFile file : files) {
            splits.add(new Split(file, rows));
            rows += file.rows();
        }
        return splits;
    }

    @Override
    public SchemaTableName tableName() {
        return BuildTables.name(name);
    }

    @Override
    public String toString() {
        return tableName().toString();
    }
}
