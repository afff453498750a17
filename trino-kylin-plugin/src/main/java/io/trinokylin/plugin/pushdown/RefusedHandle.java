package io.trinokylin.plugin.pushdown;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trinokylin.offer.Reply;
import io.trinokylin.plugin.base.KylinHandle;
import java.util.List;

/** Carries a refusal to the add-on, which then drops the handle. */
record RefusedHandle(Reply.Refusal reply) implements KylinHandle {
    @Override
    public SchemaTableName tableName() {
        throw Pushdowns.offerSetByUser();
    }

    @Override
    public List<ColumnHandle> columns() {
        throw Pushdowns.offerSetByUser();
    }
}
