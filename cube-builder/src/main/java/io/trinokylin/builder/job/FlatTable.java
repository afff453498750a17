package io.trinokylin.builder.job;

import com.google.common.collect.Lists;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.TableInfo;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The SQL for some rows of the fact table, joined and filtered as the model says. The writer fetches a lookup's
 * dimensions from its snapshot, so no text passes a join. It finds the row by the foreign key or, where Trino has to
 * make the join, by its position.
 */
final class FlatTable {
    private final Map<StoredColumn, String> selected = new LinkedHashMap<>();
    private final List<Output.Snapshot> snapshots = new ArrayList<>();
    private final StringBuilder from = new StringBuilder();
    private final List<String> fileColumns;
    private Task task;

    /** Starts from the rows of some files that meet a condition on the fact table's own columns. */
    FlatTable(Model model, TableInfo fact, List<ListedFile> files, String where) {
        this.task = Task.describe(model.fact()).pin(ListedFile.pin(model.fact(), files));
        this.fileColumns = fact.fileColumns();
        from.append("(SELECT %s, %s FROM %s WHERE %s)"
                .formatted(
                        fact.fileColumnsSql(),
                        Column.aliases(fact.columns(model.factAlias(), ""), Column::name),
                        model.fact().sql(),
                        files.isEmpty() ? "false" : where));
        fileColumns.forEach(name -> selected.put(new StoredColumn(name, "varchar"), Sql.identifier(name)));
    }

    /** Leaves a join on one key to the writer. */
    void lookUp(Join join, List<Column> columns, List<DataFile> files, Set<StoredColumn> needed) {
        Join.Key key = join.keys().getFirst();
        select(key.foreign());
        snapshots.add(new Output.Snapshot(
                key.foreign().id(),
                Optional.of(key.primary().id()),
                join.matched().id(),
                new Task.Input(
                        Snapshots.stored(columns).stream()
                                .filter(column -> needed.contains(column)
                                        || column.id().equals(key.primary().id()))
                                .toList(),
                        List.of(),
                        files)));
    }

    /** Joins a snapshot, of whose columns the writer fetches those that are needed. */
    void joinSnapshot(Join join, List<Column> columns, List<DataFile> files, Set<StoredColumn> needed) {
        String input = "lookup_" + snapshots.size();
        List<StoredColumn> stored = Snapshots.stored(columns);
        task = task.reading(Map.of(input, new Task.Input(stored, List.of(), files)));
        snapshots.add(new Output.Snapshot(
                input,
                Optional.empty(),
                join.matched().id(),
                new Task.Input(stored.stream().filter(needed::contains).toList(), List.of(), files)));
        selected.put(new StoredColumn(input, "integer"), input);
        from.append(" LEFT JOIN (SELECT %s AS %s, %s FROM %s) ON %s"
                .formatted(
                        Sql.identifier(Task.ROW),
                        input,
                        Column.aliases(columns, Column::id),
                        Task.table(input),
                        join.condition()));
    }

    /** Joins the pinned files of the lookup table itself. */
    void joinTable(Join join, List<Column> columns, List<ListedFile> files) {
        task = task.pin(ListedFile.pin(join.table(), files));
        selected.put(join.matched(), Sql.identifier(join.matched().id()) + " IS NOT NULL");
        from.append(join.leftJoin(columns));
    }

    void filter(String predicate) {
        from.insert(0, "(SELECT * FROM ").append(" WHERE ").append(predicate).append(')');
    }

    /** Selects the number that a dictionary gives an expression's value. */
    void joinDictionary(ModelExpression encoded, Task.Input dictionary) {
        String input = "dictionary_" + selected.size();
        task = task.reading(Map.of(input, dictionary));
        selected.put(State.codeOf(encoded), Sql.identifier(State.codeOf(encoded).id()));
        from.append(
                " LEFT JOIN %s ON %s = %s".formatted(Task.table(input), encoded.sql(), Sql.identifier(encoded.id())));
    }

    /** Selects an expression, unless the writer will fetch it. */
    void select(ModelExpression expression) {
        if (snapshots.stream()
                .noneMatch(snapshot -> snapshot.table().dimensions().contains(expression.stored()))) {
            selected.put(expression.stored(), expression.sql());
        }
    }

    String from() {
        return from.toString();
    }

    String sql() {
        return "SELECT " + String.join(", ", selected.values()) + " FROM " + from;
    }

    /** Returns the task that lets a statement read these rows. */
    Task reading() {
        return task;
    }

    Task writing(
            String directory,
            List<Column> checksummed,
            List<ModelExpression> withExtent,
            boolean staged,
            List<Output.Target> targets) {
        return task.writing(new Output(
                directory,
                List.copyOf(selected.keySet()),
                snapshots,
                Optional.of(new Output.Tally(
                        fileColumns,
                        Lists.transform(checksummed, Column::id),
                        Lists.transform(withExtent, ModelExpression::id))),
                false,
                staged,
                targets,
                1));
    }
}
