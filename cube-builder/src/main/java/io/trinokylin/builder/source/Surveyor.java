package io.trinokylin.builder.source;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import io.trinokylin.builder.FailedException;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.Span;
import io.trinokylin.store.time.TimeAxis;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Lists a cube's tables. It remembers where files have their rows, so that each is examined once. */
public final class Surveyor {
    private record Examined(TimeAxis axis, Layout layout, Map<String, Span> spans) {}

    private final Store store;
    private final Map<String, Examined> examined = new ConcurrentHashMap<>();

    public Surveyor(Store store) {
        this.store = store;
    }

    /** Returns the source as it is now. Marks the cube broken, and fails, if its model no longer fits the tables. */
    public Source survey(TrinoSources sources, SavedCube cube, List<Segment> segments) {
        Model model = cube.model();
        Source.Table fact;
        Map<String, Source.Table> lookups = new HashMap<>();
        try {
            fact = table(sources, cube, model.fact(), model.factAlias());
            model.joins().forEach(join -> lookups.put(join.id(), table(sources, cube, join.table(), join.alias())));
        } catch (BrokenModel e) {
            store.models().setBroken(cube, Optional.ofNullable(e.getMessage()));
            throw new FailedException(
                    "Cube %s is broken: %s. Restore it, or change the model and apply it again"
                            .formatted(cube.name(), e.getMessage()),
                    e);
        }
        store.models().setBroken(cube, Optional.empty());
        return new Source(
                fact,
                model.time()
                        .map(axis -> spans(sources, cube, axis, fact, segments))
                        .orElseGet(() ->
                                fact.files().stream().collect(toImmutableMap(ListedFile::version, _ -> Span.UNDATED))),
                lookups);
    }

    private static Source.Table table(TrinoSources sources, SavedCube cube, TableName name, String alias) {
        TableInfo info;
        try {
            info = sources.describe(name);
        } catch (BadInputException e) {
            throw String.valueOf(e.getMessage()).contains(name.toString())
                    ? new BrokenModel(String.valueOf(e.getMessage()))
                    : e;
        }
        for (Column column : cube.model().columns(cube.cube(), alias)) {
            String type = info.types().get(column.name());
            if (!column.type().equals(type)) {
                throw new BrokenModel("column %s of %s %s"
                        .formatted(
                                column.name(),
                                name,
                                type == null ? "is gone" : "changed from " + column.type() + " to " + type));
            }
        }
        return new Source.Table(info, sources.list(name));
    }

    private Map<String, Span> spans(
            TrinoSources sources, SavedCube cube, TimeAxis axis, Source.Table fact, List<Segment> segments) {
        Layout layout = fact.info().layout();
        Map<String, Span> known = new HashMap<>();
        Optional.ofNullable(examined.get(cube.id()))
                .filter(earlier ->
                        earlier.axis().equals(axis) && earlier.layout().holdsIn(layout))
                .ifPresent(earlier -> known.putAll(earlier.spans()));
        segments.stream()
                .filter(segment -> segment.layout().holdsIn(layout))
                .flatMap(segment -> segment.files().stream())
                .forEach(file -> known.put(file.version(), file.span()));
        List<ListedFile> unknown = fact.files().stream()
                .filter(file -> !known.containsKey(file.version()))
                .toList();
        if (!unknown.isEmpty()) {
            known.putAll(sources.spans(fact.info(), axis, unknown));
        }
        Map<String, Span> spans = fact.files().stream()
                .collect(toImmutableMap(ListedFile::version, file -> requireNonNull(known.get(file.version()))));
        examined.put(cube.id(), new Examined(axis, layout, spans));
        return spans;
    }

    private static final class BrokenModel extends RuntimeException {
        BrokenModel(String message) {
            super(message);
        }
    }
}
