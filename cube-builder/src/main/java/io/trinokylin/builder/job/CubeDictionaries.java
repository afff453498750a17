package io.trinokylin.builder.job;

import io.trinokylin.store.Sql;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.State;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Extends a cube's dictionaries with the values that a build is about to count. Segments that are built at the same
 * time take turns here, and the store refuses an extension of anything but the latest dictionary.
 */
record CubeDictionaries(Store store, Lease lease, SavedCube cube) {

    /**
     * Returns a dictionary that has every value of an expression in some rows.
     *
     * @param from the rows, with the task that lets a statement read them
     */
    Task.Input cover(Passes passes, ModelExpression encoded, Task reading, String from) {
        Output.Target target = new Output.Target(List.of(encoded.stored(), State.codeOf(encoded)), List.of());
        synchronized (lease) {
            Optional<StoredTable> base = store.dictionaries().find(cube, encoded);
            StoredTable known = base.orElse(new StoredTable(target.dimensionIds(), List.of(), List.of()));
            String select =
                    "SELECT v, %d + row_number() OVER () FROM (SELECT DISTINCT %s AS v FROM %s) LEFT JOIN %s ON v = %5$s WHERE v IS NOT NULL AND %5$s IS NULL"
                            .formatted(
                                    known.rows(),
                                    encoded.sql(),
                                    from,
                                    Task.table("known"),
                                    Sql.identifier(encoded.id()));
            StoredTable added = passes.run(
                            "Number the new values of "
                                    + encoded.columns().getFirst().name(),
                            directory -> reading.reading(Map.of("known", target.in(known)))
                                    .writing(Output.ofRows(directory, target)),
                            select,
                            _ -> {})
                    .tables()
                    .getFirst();
            if (added.files().isEmpty()) {
                return target.in(known);
            }
            StoredTable extended = passes.compact("Merge a dictionary's files", target, known.plus(added));
            store.dictionaries().extend(lease, cube, encoded, base, extended);
            return target.in(extended);
        }
    }
}
