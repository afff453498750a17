package io.trinokylin.builder.trino;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A statement's rows, or its count of affected rows. */
public record Result(List<String> columns, List<List<@Nullable Object>> rows) {
    /** Runs a statement and reads all that it returns. */
    public static Result of(Statement statement, String sql) throws SQLException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        return new Result(stream(statement, sql, rows::add), rows);
    }

    /** Runs a statement, hands over each row as it arrives, and returns the columns' names. */
    static List<String> stream(Statement statement, String sql, Consumer<List<@Nullable Object>> rows)
            throws SQLException {
        if (!statement.execute(sql)) {
            rows.accept(List.of(statement.getLargeUpdateCount()));
            return List.of("rows");
        }
        try (ResultSet results = statement.getResultSet()) {
            List<String> columns = new ArrayList<>();
            List<Integer> types = new ArrayList<>();
            for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                columns.add(results.getMetaData().getColumnLabel(column));
                types.add(results.getMetaData().getColumnType(column));
            }
            while (results.next()) {
                List<@Nullable Object> row = new ArrayList<>(columns.size());
                for (int column = 1; column <= columns.size(); column++) {
                    row.add(plain(results, column, types.get(column - 1)));
                }
                rows.accept(row);
            }
            return columns;
        }
    }

    /** Returns numbers and booleans as they are, and all else as Trino spells it. */
    private static @Nullable Object plain(ResultSet results, int column, int type) throws SQLException {
        return switch (type) {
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
