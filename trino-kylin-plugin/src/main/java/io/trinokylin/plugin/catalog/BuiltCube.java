package io.trinokylin.plugin.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.measure.StateKind;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.State;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A cube with its built segments, indexed by the source files that they read. */
public final class BuiltCube {
    /** A segment that has read a file, and the file as it did. */
    public record Holder(BuiltSegment segment, SourceFile file) {}

    private final SavedCube saved;
    private final List<BuiltSegment> segments;
    private final ListMultimap<String, Holder> holders = ArrayListMultimap.create();
    private final Map<String, List<Column>> columns;
    private final List<State> states;
    private final List<ModelExpression> expressions;
    private final List<Bucketing> bucketings;
    private final Map<String, StoredTable> dictionaries;

    /** Creates a view that takes over, from an earlier one, the segments that are still there. */
    public BuiltCube(
            SavedCube saved,
            List<Segment> segments,
            List<BuiltSegment> earlier,
            Map<String, StoredTable> dictionaries) {
        this.dictionaries = dictionaries;
        this.bucketings = Bucketing.of(saved.cube());
        Map<String, BuiltSegment> known =
                Maps.uniqueIndex(earlier, view -> view.segment().id());
        this.saved = saved;
        this.segments = segments.stream()
                .filter(segment -> !segment.reserved())
                .map(segment -> requireNonNullElse(known.get(segment.id()), new BuiltSegment(segment)))
                .toList();
        this.segments.forEach(view ->
                view.segment().files().forEach(file -> holders.put(file.version(), new Holder(view, file))));
        Model model = saved.model();
        this.columns = Maps.toMap(model.tablesByAlias().keySet(), alias -> model.columns(saved.cube(), alias));
        this.states = saved.cube().states();
        this.expressions = saved.cube().expressions();
    }

    public SavedCube saved() {
        return saved;
    }

    public Model model() {
        return saved.model();
    }

    public Cube cube() {
        return saved.cube();
    }

    public List<BuiltSegment> segments() {
        return segments;
    }

    public List<Holder> holders(String fileVersion) {
        return holders.get(fileVersion);
    }

    /** Returns the columns of one of the model's tables that the cube uses. */
    public List<Column> columns(String alias) {
        return columns.getOrDefault(alias, List.of());
    }

    public List<State> states() {
        return states;
    }

    /** Returns the dimensions, and the arguments of the states. */
    public List<ModelExpression> expressions() {
        return expressions;
    }

    /** Returns whether the cube has what it takes to answer such offers at all. */
    public boolean offers(ResultShape.Kind kind) {
        return switch (kind) {
            case GROUPS -> true;
            case TOP -> states.stream().anyMatch(state -> state.kind() == StateKind.TOP);
            case ROWS -> cube().cuboids().stream().anyMatch(Cuboid::index);
        };
    }

    public List<Bucketing> bucketings() {
        return bucketings;
    }

    /** Returns the dictionary that numbers an expression's values. */
    public Optional<StoredTable> dictionary(ModelExpression encoded) {
        return Optional.ofNullable(dictionaries.get(encoded.id()));
    }
}
