package io.trinokylin.store.task;

import io.trinokylin.store.Sql;
import io.trinokylin.store.measure.StoredState;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.DataFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one of a builder's statements may do. The builder saves it in the store and sends its token as an extra
 * credential, so only those who can write to the store can reach the tables of {@link #SCHEMA}.
 *
 * @param source the table that {@link #FILES} and {@link #LAYOUT} describe
 * @param pinned files of the source: the statement reads all of these and no others
 * @param inputs stored tables that the statement may read, by name
 * @param output what an insert into {@link #OUTPUT} writes
 * @param columns the columns of {@link #CAPTURE}
 * @param garbage the directories that {@link #DELETE} deletes
 */
public record Task(
        Optional<TableName> source,
        Optional<Pin> pinned,
        Map<String, Input> inputs,
        Optional<Output> output,
        List<StoredColumn> columns,
        List<String> garbage) {
    public static final String CREDENTIAL = "kylin_task";
    public static final String SCHEMA = "kylin_build";
    public static final String FILES = "files";
    public static final String LAYOUT = "layout";
    public static final String OUTPUT = "output";
    /** An empty table. The plan of an aggregation over it shows, after {@link #CAPTURED}, the form of its argument. */
    public static final String CAPTURE = "capture";

    public static final String CAPTURED = "captured=";
    public static final String DELETE = "delete_garbage";
    /** A column of every input: the row's position among all the rows of its files. */
    public static final String ROW = "$row";
    /** A column of an output that takes source rows: the file that the row came from. */
    public static final String PATH = "$path";

    public static final Task NOTHING =
            new Task(Optional.empty(), Optional.empty(), Map.of(), Optional.empty(), List.of(), List.of());

    /** Stored files, with the columns to read from them. */
    public record Input(List<StoredColumn> dimensions, List<StoredState> states, List<DataFile> files) {}

    public static String table(String name) {
        return SCHEMA + "." + Sql.identifier(name);
    }

    public static Task describe(TableName table) {
        return new Task(Optional.of(table), Optional.empty(), Map.of(), Optional.empty(), List.of(), List.of());
    }

    public static Task capture(List<StoredColumn> columns) {
        return new Task(Optional.empty(), Optional.empty(), Map.of(), Optional.empty(), columns, List.of());
    }

    public static Task delete(List<String> directories) {
        return new Task(Optional.empty(), Optional.empty(), Map.of(), Optional.empty(), List.of(), directories);
    }

    /** Versions of files, and the names of the partitions that they are in. */
    public record Pin(Set<String> versions, Set<String> partitions) {}

    public Task pin(Pin files) {
        return new Task(source, Optional.of(files), inputs, output, columns, garbage);
    }

    public Task reading(Map<String, Input> tables) {
        return new Task(source, pinned, tables, output, columns, garbage);
    }

    public Task writing(Output target) {
        return new Task(source, pinned, inputs, Optional.of(target), columns, garbage);
    }
}
