package io.trinokylin.store.task;

import com.google.common.collect.ImmutableSortedMap;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.StoredState;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.DataFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one of a builder's statements may do. The builder saves it in the store and sends its token as an extra
 * credential, so only those who can write to the store can reach the tables of {@link #SCHEMA}.
 *
 * @param source the table that {@link #FILES} and {@link #LAYOUT} describe
 * @param pins files of tables: of each such table, the statement reads all of these files and no others
 * @param inputs stored tables that the statement may read, by name
 * @param output what an insert into {@link #OUTPUT} writes
 * @param columns the columns of {@link #CAPTURE}, or those that {@link #RESTRICTIONS} is about
 * @param garbage the directories that {@link #DELETE} deletes
 */
public record Task(
        Optional<TableName> source,
        List<Pin> pins,
        Map<String, Input> inputs,
        Optional<Output> output,
        List<StoredColumn> columns,
        List<String> garbage) {
    public static final String CREDENTIAL = "kylin_task";

    /**
     * An extra credential with which a statement is planned as if every table had a cube for everything. Such a plan
     * cannot run.
     */
    public static final String SURVEY = "kylin_survey";

    public static final String SCHEMA = "kylin_build";
    public static final String FILES = "files";
    public static final String LAYOUT = "layout";
    public static final String OUTPUT = "output";
    /** The definition of the source, if it is a view. */
    public static final String VIEW = "view";
    /** An empty table. The plan of an aggregation over it shows what was {@link Captured}. */
    public static final String CAPTURE = "capture";

    public static final String DELETE = "delete_garbage";
    /** A column of every input: the row's position among all the rows of its files. */
    public static final String ROW = "$row";
    /**
     * A file's key is the values of its table's file columns, with this between them. Two partitions can share one
     * path.
     */
    public static final String FILE_KEY_SEPARATOR = "\n";

    /** The source's partitions, from its metadata alone. */
    public static final String PARTITIONS = "partitions";

    /** The files of all inputs, each read whole: the total of its count of rows, and what is wrong with it. */
    public static final String INSPECTION = "inspection";

    /**
     * Has a row if a row filter, or a mask on one of {@link #columns}, applies to the statement's user on the source.
     */
    public static final String RESTRICTIONS = "restrictions";

    public static final Task NOTHING =
            new Task(Optional.empty(), List.of(), Map.of(), Optional.empty(), List.of(), List.of());

    /** Stored files, with the columns to read from them. */
    public record Input(List<StoredColumn> dimensions, List<StoredState> states, List<DataFile> files) {}

    public static String table(String name) {
        return SCHEMA + "." + Sql.identifier(name);
    }

    public static Task describe(TableName table) {
        return new Task(Optional.of(table), List.of(), Map.of(), Optional.empty(), List.of(), List.of());
    }

    public static Task capture(List<StoredColumn> columns) {
        return new Task(Optional.empty(), List.of(), Map.of(), Optional.empty(), columns, List.of());
    }

    public static Task restrictions(TableName table, List<StoredColumn> columns) {
        return new Task(Optional.of(table), List.of(), Map.of(), Optional.empty(), columns, List.of());
    }

    /** Returns the stored files that the statement may read. */
    public Stream<DataFile> dataFiles() {
        return Stream.concat(
                        inputs.values().stream(),
                        output.stream()
                                .flatMap(written -> written.snapshots().stream())
                                .map(Output.Snapshot::table))
                .flatMap(input -> input.files().stream());
    }

    public static Task delete(List<String> directories) {
        return new Task(Optional.empty(), List.of(), Map.of(), Optional.empty(), List.of(), directories);
    }

    /** Versions of a table's files, and the names of the partitions that they are in. */
    public record Pin(TableName table, Set<String> versions, Set<String> partitions) {}

    public Optional<Pin> pinOf(TableName table) {
        return pins.stream().filter(pin -> pin.table().equals(table)).findFirst();
    }

    public Task pin(Pin files) {
        return new Task(
                source, Stream.concat(pins.stream(), Stream.of(files)).toList(), inputs, output, columns, garbage);
    }

    /** Returns the task with more inputs. */
    public Task reading(Map<String, Input> tables) {
        return new Task(
                source,
                pins,
                ImmutableSortedMap.<String, Input>naturalOrder()
                        .putAll(inputs)
                        .putAll(tables)
                        .buildOrThrow(),
                output,
                columns,
                garbage);
    }

    public Task writing(Output target) {
        return new Task(source, pins, inputs, Optional.of(target), columns, garbage);
    }
}
