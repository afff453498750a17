package io.trinokylin.store.db;

import static io.airlift.json.JsonCodec.jsonCodec;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.airlift.json.JsonCodec;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.ModelExpression;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;

/** The last step to format 2. A join of format 1 compares columns, where one of format 2 compares expressions. */
final class JoinMigration implements JavaMigration {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonCodec<Column> COLUMN = jsonCodec(Column.class);
    private static final JsonCodec<ModelExpression> EXPRESSION = jsonCodec(ModelExpression.class);

    @Override
    public MigrationVersion getVersion() {
        return MigrationVersion.fromVersion("3");
    }

    @Override
    public String getDescription() {
        return "joins on expressions";
    }

    @Override
    public @Nullable Integer getChecksum() {
        return null;
    }

    @Override
    public boolean canExecuteInTransaction() {
        return true;
    }

    @Override
    public void migrate(Context context) throws SQLException, JsonProcessingException {
        Connection connection = context.getConnection();
        try (Statement statement = connection.createStatement();
                PreparedStatement update = connection.prepareStatement(
                        "UPDATE models SET definition = ? WHERE project = ? AND name = ?")) {
            try (ResultSet models = statement.executeQuery("SELECT definition, project, name FROM models")) {
                while (models.next()) {
                    update.setString(1, migrate(models.getString(1)));
                    update.setString(2, models.getString(2));
                    update.setString(3, models.getString(3));
                    update.addBatch();
                }
            }
            update.executeBatch();
            statement.execute("UPDATE store_info SET format_version = 2, revision = revision + 1");
        }
    }

    static String migrate(String definition) throws JsonProcessingException {
        JsonNode model = JSON.readTree(definition);
        for (JsonNode join : model.path("joins")) {
            for (JsonNode key : join.path("keys")) {
                ((ObjectNode) key).replace("foreign", expression(key.get("foreign")));
                ((ObjectNode) key).replace("primary", expression(key.get("primary")));
            }
            if (join.path("period") instanceof ObjectNode period) {
                period.replace("value", expression(period.get("value")));
                for (String limit : List.of("start", "end")) {
                    period.replace(
                            limit,
                            JSON.createObjectNode()
                                    .put("included", limit.equals("start"))
                                    .put("open", false)
                                    .set("expression", expression(period.get(limit))));
                }
            }
        }
        return model.toString();
    }

    private static JsonNode expression(JsonNode column) throws JsonProcessingException {
        return JSON.readTree(
                EXPRESSION.toJson(COLUMN.fromJson(column.toString()).expression()));
    }
}
