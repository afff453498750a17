package io.trinokylin.plugin.build;

import static io.airlift.json.JsonCodec.jsonCodec;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import io.airlift.json.JsonCodec;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.KylinHandle;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Forms;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.read.OutputColumn;
import io.trinokylin.plugin.storage.StorageTypes;
import io.trinokylin.store.model.Form;
import io.trinokylin.store.task.Task;
import java.util.HexFormat;
import java.util.List;

/** The plan of an aggregation over {@link Task#CAPTURE}, which shows the builder the form of its argument. */
public record CapturedHandle(String encodedForm, List<OutputColumn> columns) implements KylinHandle {
    private static final JsonCodec<Form> CODEC = jsonCodec(Form.class);

    public static CapturedHandle of(Aggregation aggregation) {
        Expr argument = aggregation.aggregates().getFirst().arguments().getFirst();
        checkStable(argument);
        StorageTypes.of(argument.type());
        return new CapturedHandle(
                HexFormat.of().formatHex(CODEC.toJsonBytes(Forms.of(argument))), OutputColumn.of(aggregation));
    }

    /** Trino gives a time of day today's date, and a zone today's offset. */
    private static void checkStable(Expr expression) {
        if (expression instanceof Expr.Apply apply) {
            boolean ofTime = apply.arguments().stream().anyMatch(argument -> isTimeOfDay(argument.type()));
            if ((ofTime && apply.type().getDisplayName().startsWith("timestamp"))
                    || (apply.type() instanceof TimeWithTimeZoneType)) {
                throw new TrinoException(
                        NOT_SUPPORTED, "%s depends on the current date, so it cannot be stored".formatted(apply));
            }
            apply.arguments().forEach(CapturedHandle::checkStable);
        }
    }

    private static boolean isTimeOfDay(Type type) {
        return type instanceof TimeType || type instanceof TimeWithTimeZoneType;
    }

    @Override
    public SchemaTableName tableName() {
        return BuildTables.name(Task.CAPTURE);
    }

    @Override
    public String toString() {
        return Task.CAPTURED + encodedForm;
    }
}
