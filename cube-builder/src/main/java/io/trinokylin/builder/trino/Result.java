package io.trinokylin.builder.trino;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's rows, or its count of affected rows. */
public record Result(List<String> columns, List<List<@Nullable Object>> rows) {
    /** Runs a statement and reads all that it returns. */
    public static Result of(Statement statement, String sql) throws SQLException {
        if (!statement.execute(sql)) {
            return new Result(List.of("rows"), List.of(List.of(statement.getLargeUpdateCount())));
        }
        try (ResultSet results = statement.getResultSet()) {
            List<String> columns = new ArrayList<>();
            for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                columns.add(results.getMetaData().getColumnLabel(column));
            }
            List<List<@Nullable Object>> rows = new ArrayList<>();
            while (results.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (int column = 1; column <= columns.size(); column++) {
                    row.add(plain(results, column));
                }
                rows.add(row);
            }
            return new Result(columns, rows);
        }
    }

    /** Returns numbers and booleans as they are, and all else as Trino spells it. */
    private static @Nullable Object plain(ResultSet results, int column) throws SQLException {
        return switch (results.getMetaData().getColumnType(column)) {
            case Types.BOOLEAN,
                    Types.TINYINT,
                    Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.REAL,
                    Types.DOUBLE,
                    Types.DECIMAL -> results.getObject(column);
            default -> results.getString(column);
        };
    }

    public static String text(List<@Nullable Object> row, int column) {
        return String.valueOf(row.get(column));
    }

    /** Returns the first column as text. */
    public List<String> texts() {
        return rows.stream().map(row -> text(row, 0)).toList();
    }
}
