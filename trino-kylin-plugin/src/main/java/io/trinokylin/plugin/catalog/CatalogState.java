package io.trinokylin.plugin.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.StoredTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The store's models and segments at one revision. */
public final class CatalogState {
    static final CatalogState EMPTY =
            new CatalogState(Optional.empty(), List.of(), List.of(), Set.of(), Map.of(), Set.of());

    private final Optional<Store.Identity> info;
    private final List<SavedModel> models;
    private final List<BuiltCube> cubes;
    private final Set<String> reported;
    private final Map<String, Long> revisions;
    private final Set<String> faulty;
    private final ListMultimap<TableName, BuiltCube> byFact;
    private final SetMultimap<TableName, BuiltCube> byTable = LinkedHashMultimap.create();

    private CatalogState(
            Optional<Store.Identity> info,
            List<SavedModel> models,
            List<BuiltCube> cubes,
            Set<String> reported,
            Map<String, Long> revisions,
            Set<String> faulty) {
        this.revisions = revisions;
        this.faulty = faulty;
        this.info = info;
        this.reported = reported;
        this.models = models;
        this.cubes = cubes;
        this.byFact = Multimaps.index(cubes, cube -> cube.model().fact());
        byTable.putAll(byFact);
        cubes.forEach(cube -> cube.model().joins().forEach(join -> byTable.put(join.table(), cube)));
    }

    /**
     * Returns the store as it is now, which is this snapshot if nothing has changed. It fetches only what has.
     *
     * @param onChange runs once the store has answered that something has
     */
    CatalogState refresh(Store store, Runnable onChange) {
        // The revisions are read first. A change during the reads that follow then causes another refresh.
        Optional<Store.Identity> current = store.info();
        if (current.equals(info)) {
            return this;
        }
        onChange.run();
        Map<String, Long> newRevisions = store.segments().revisions();
        Map<String, BuiltCube> earlier =
                Maps.uniqueIndex(cubes, cube -> cube.saved().id());
        List<SavedModel> saved = store.models().all(models);
        Set<String> newFaulty = store.segments().faults().keySet();
        List<BuiltCube> built = new ArrayList<>();
        for (SavedCube cube :
                saved.stream().flatMap(model -> model.cubes().stream()).toList()) {
            BuiltCube known = earlier.get(cube.id());
            List<BuiltSegment> segments = known == null ? List.of() : known.segments();
            boolean same = known != null
                    && known.saved().equals(cube)
                    && newFaulty.equals(faulty)
                    && Objects.equals(newRevisions.get(cube.id()), revisions.get(cube.id()));
            built.add(
                    same
                            ? requireNonNull(known)
                            : new BuiltCube(
                                    cube,
                                    store
                                            .segments()
                                            .list(cube.id(), Lists.transform(segments, BuiltSegment::segment))
                                            .stream()
                                            .filter(segment -> !newFaulty.contains(segment.id()))
                                            .toList(),
                                    segments,
                                    dictionaries(store, cube)));
        }
        return new CatalogState(current, saved, built, store.directories().reported(), newRevisions, newFaulty);
    }

    /** A dictionary only grows, so one that is read after the segments has all their numbers. */
    private static Map<String, StoredTable> dictionaries(Store store, SavedCube cube) {
        Map<String, StoredTable> found = new HashMap<>();
        cube.cube().states().stream()
                .flatMap(state -> state.encoded().stream())
                .forEach(encoded ->
                        store.dictionaries().find(cube, encoded).ifPresent(table -> found.put(encoded.id(), table)));
        return found;
    }

    /** Returns the directories in which someone could not read a file. */
    public Set<String> reported() {
        return reported;
    }

    public List<SavedModel> models() {
        return models;
    }

    public List<BuiltCube> withFact(TableName table) {
        return byFact.get(table);
    }

    /** Returns the cubes that have the table as their fact table or as a lookup. */
    public Set<BuiltCube> using(TableName table) {
        return byTable.get(table);
    }
}
