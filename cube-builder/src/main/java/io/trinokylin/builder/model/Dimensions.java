package io.trinokylin.builder.model;

import static java.util.Objects.requireNonNull;

import io.trinokylin.builder.yaml.YamlValue;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Suggestions;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.model.NamedExpression;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A cube's dimensions, and the names by which the rest of the cube refers to them. */
final class Dimensions {
    private final Scope scope;
    private final Map<String, NamedExpression> byId = new LinkedHashMap<>();
    /** Extended columns and those of table indexes, which take no part in the lattice. */
    private final Map<String, NamedExpression> carried = new LinkedHashMap<>();

    private final Map<String, Cube.Note> notes = new TreeMap<>();
    /** Names of dimensions that have a problem of their own, so that each use of them is not another. */
    private final Set<String> faulty = new HashSet<>();

    Dimensions(Scope scope, List<YamlValue> items) {
        this.scope = scope;
        items.forEach(this::add);
    }

    private void add(YamlValue item) {
        Optional<Function<String, YamlValue>> fields = item.mapping()
                ? Optional.of(item.fields("name", "expression", "display_name", "note"))
                : Optional.empty();
        YamlValue name =
                fields.map(field -> field.apply("name").required("region")).orElse(item);
        YamlValue expression = fields.map(field -> field.apply("expression"))
                .filter(YamlValue::present)
                .orElse(name);
        String written = name.text().map(Names::unquote).orElse("");
        faulty.add(written);
        Scope.read(expression, text -> {
            NamedExpression added = named(written, text);
            Optional<NamedExpression> twin = byId.values().stream()
                    .filter(other -> other.name().equals(added.name())
                            || other.expression().id().equals(added.expression().id()))
                    .findFirst();
            if (twin.isPresent()) {
                throw new BadInputException("%s repeats the dimension %s. Keep one of them"
                        .formatted(written, twin.get().name()));
            }
            byId.put(added.expression().id(), added);
            fields.ifPresent(field -> notes.put(added.name(), note(field)));
            return faulty.remove(written);
        });
    }

    static Cube.Note note(Function<String, YamlValue> field) {
        return new Cube.Note(
                field.apply("display_name").text().orElse(""),
                field.apply("note").text().orElse(""));
    }

    /** A column loses its alias where its name is enough. */
    private NamedExpression named(String written, String sql) {
        ModelExpression expression = scope.expression(scope.parseNameOrSql(sql));
        return new NamedExpression(
                expression
                        .asColumn()
                        .filter(column -> column.qualifiedName().equals(written)
                                && scope.names().filter(column.name()::equals).count() == 1)
                        .map(Column::name)
                        .orElse(written),
                expression);
    }

    /** Returns the id of a column that some cuboids carry, whether or not it is a dimension. */
    String carry(String text) {
        return find(Names.unquote(text)).orElseGet(() -> carry(named(Names.unquote(text), text)));
    }

    String carry(NamedExpression column) {
        if (!byId.containsKey(column.expression().id())) {
            carried.putIfAbsent(column.expression().id(), column);
        }
        return column.expression().id();
    }

    Map<String, Cube.Note> notes() {
        return notes;
    }

    List<NamedExpression> all() {
        return Stream.concat(byId.values().stream(), carried.values().stream()).toList();
    }

    List<String> ids() {
        return List.copyOf(byId.keySet());
    }

    String name(String id) {
        return requireNonNull(byId.get(id)).name();
    }

    /** Returns the ids of the dimensions that a list names. */
    List<String> ids(YamlValue list) {
        Set<String> ids = new LinkedHashSet<>();
        for (YamlValue item : list.items()) {
            Scope.read(item, this::id)
                    .filter(id -> !ids.add(id))
                    .ifPresent(id -> item.problem("%s is in this list twice. Keep one".formatted(name(id))));
        }
        return List.copyOf(ids);
    }

    private Optional<String> find(String name) {
        return byId.values().stream()
                .filter(dimension -> dimension.name().equals(name)
                        || dimension
                                .expression()
                                .asColumn()
                                .filter(column -> column.qualifiedName().equals(name))
                                .isPresent())
                .map(dimension -> dimension.expression().id())
                .findFirst();
    }

    String id(String text) {
        String name = Names.unquote(text);
        return find(name)
                .orElseThrow(() -> faulty.contains(name)
                        ? new Scope.Unchecked()
                        : new BadInputException("%s is not one of the cube's dimensions. %s"
                                .formatted(
                                        text,
                                        scope.names().anyMatch(name::equals)
                                                ? "Add it to dimensions"
                                                : Suggestions.suggest(
                                                        name,
                                                        byId.values().stream()
                                                                .map(NamedExpression::name)
                                                                .toList()))));
    }
}
