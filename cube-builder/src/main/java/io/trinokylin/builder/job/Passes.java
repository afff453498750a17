package io.trinokylin.builder.job;

import static io.airlift.json.JsonCodec.jsonCodec;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import io.airlift.json.JsonCodec;
import io.trinokylin.builder.Progress;
import io.trinokylin.builder.plan.Tiers;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.Ids;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.task.Written;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs a job's inserts as steps. A step that has finished before, on the same input, is not run again. */
final class Passes {
    private static final JsonCodec<Task> CODEC = jsonCodec(Task.class);

    /** Each attempt after the first gives the writers a quarter of the memory of the one before. */
    private static final int MOST_MEMORY_DIVISOR = 256;

    private final Store store;
    private final Lease lease;
    private final Trino trino;
    private final Progress progress;
    private volatile int memoryDivisor = 1;

    Passes(Store store, Lease lease, Trino trino, Progress progress) {
        this.store = store;
        this.lease = lease;
        this.trino = trino;
        this.progress = progress;
    }

    Trino trino() {
        return trino;
    }

    /**
     * Runs one insert.
     *
     * @param task gives the task for a directory to write to
     * @param check fails if the result must not be kept
     */
    Written run(String name, Function<String, Task> task, String select, Consumer<Written> check) {
        String key = Ids.digest(List.of(CODEC.toJson(task.apply("")), select));
        return store.steps().begin(lease, key, name).orElseGet(() -> {
            progress.step(name);
            Written written = write(task, select);
            check.accept(written);
            store.steps().finish(lease, key, written);
            return written;
        });
    }

    /**
     * The writers know the server's memory limits, but not those of the session, nor what the joins and other queries
     * take.
     */
    private Written write(Function<String, Task> tasks, String select) {
        for (; ; memoryDivisor *= 4) {
            Task task = tasks.apply(store.directories().allocate(lease));
            try {
                return trino.write(
                        task.writing(task.output().orElseThrow().dividingMemoryBy(memoryDivisor)),
                        select,
                        progress::advance);
            } catch (QueryException e) {
                if (!e.isOutOfMemory() || memoryDivisor >= MOST_MEMORY_DIVISOR) {
                    throw e;
                }
                progress.step("Trino ran out of memory. Trying again with smaller batches");
            }
        }
    }

    /** Rolls stored rows up into targets, the first of which has all the columns that the others need. */
    List<StoredTable> rollUp(String name, Task.Input input, String where, List<Output.Target> targets) {
        List<StoredColumn> dimensions = targets.getFirst().dimensions();
        Task.Input narrowed = new Task.Input(dimensions, targets.getFirst().states(), input.files());
        if (input.files().isEmpty()) {
            return targets.stream()
                    .map(target -> new StoredTable(target.dimensionIds(), target.stateIds(), List.of()))
                    .toList();
        }
        return run(
                        name,
                        directory -> Task.NOTHING
                                .reading(Map.of("parent", narrowed))
                                .writing(Output.ofStates(directory, targets)),
                        "SELECT * FROM " + Task.table("parent") + " WHERE " + where,
                        _ -> {})
                .tables();
    }

    /** Merges a table's files, if it has several. */
    StoredTable settle(String name, Output.Target target, StoredTable table) {
        return table.files().size() <= 1
                ? table
                : rollUp(name, target.in(table), "true", List.of(target)).getFirst();
    }

    /** Merges those of a growing table's files that fill one of the {@link Tiers}. */
    StoredTable compact(String name, Output.Target target, StoredTable table) {
        List<DataFile> merged = Tiers.files(table.files());
        return new StoredTable(
                        table.dimensions(),
                        table.states(),
                        table.files().stream()
                                .filter(file -> !merged.contains(file))
                                .toList())
                .plus(settle(name, target, new StoredTable(table.dimensions(), table.states(), merged)));
    }

    /**
     * Computes targets from the stored rows that meet a condition. Each target that no other covers takes one insert,
     * which gives those under it too.
     *
     * @param rows gives files that have a target's columns
     */
    Map<Output.Target, StoredTable> derive(
            String name, List<Output.Target> targets, Function<Output.Target, StoredTable> rows, String where) {
        Map<Output.Target, StoredTable> tables = new HashMap<>();
        Map<Output.Target, List<Output.Target>> families = new LinkedHashMap<>();
        for (Output.Target target : targets.stream()
                .sorted(comparingInt(
                        each -> -each.dimensions().size() - each.states().size()))
                .toList()) {
            Output.Target root = families.keySet().stream()
                    .filter(candidate -> candidate.covers(target) && !target.cutsLists())
                    .min(comparingLong(candidate -> rows.apply(candidate).rows()))
                    .orElse(target);
            families.computeIfAbsent(root, _ -> new ArrayList<>()).add(target);
        }
        families.forEach((root, family) -> {
            List<StoredTable> written = rollUp(name, root.in(rows.apply(root)), where, family);
            // Equal rows of the root reach one writer. Those of its children do not.
            IntStream.range(0, family.size())
                    .forEach(index -> tables.put(
                            family.get(index),
                            index == 0 ? written.get(index) : settle(name, family.get(index), written.get(index))));
        });
        return tables;
    }
}
