package io.trinokylin.builder.model;

import static java.util.Objects.requireNonNull;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Formula;
import io.trinokylin.store.model.NamedFormula;
import io.trinokylin.store.yaml.Problems;
import io.trinokylin.store.yaml.YamlValue;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A cube's dimensions, and the names by which the rest of the cube refers to them. */
final class Dimensions {
    private final Scope scope;
    private final Map<String, NamedFormula> byId = new LinkedHashMap<>();
    /** Names of dimensions that have a problem of their own, so that each use of them is not another. */
    private final Set<String> faulty = new HashSet<>();

    Dimensions(Scope scope, List<YamlValue> items) {
        this.scope = scope;
        items.forEach(this::add);
    }

    private void add(YamlValue item) {
        Optional<Function<String, YamlValue>> fields =
                item.mapping() ? Optional.of(item.fields("name", "expression")) : Optional.empty();
        YamlValue name =
                fields.map(field -> field.apply("name").required("region")).orElse(item);
        YamlValue expression = fields.map(field -> field.apply("expression"))
                .filter(YamlValue::present)
                .orElse(name);
        String written = name.text().map(Names::unquote).orElse("");
        faulty.add(written);
        Scope.read(expression, text -> {
            Formula formula = scope.formula(scope.parseNameOrSql(text));
            String chosen = formula.asColumn()
                    .filter(column -> column.qualifiedName().equals(written)
                            && scope.columns()
                                            .filter(other -> other.name().equals(column.name()))
                                            .count()
                                    == 1)
                    .map(Column::name)
                    .orElse(written);
            Optional<NamedFormula> twin = byId.values().stream()
                    .filter(other ->
                            other.name().equals(chosen) || other.formula().id().equals(formula.id()))
                    .findFirst();
            if (twin.isPresent()) {
                throw new BadInputException("%s repeats the dimension %s. Keep one of them"
                        .formatted(written, twin.get().name()));
            }
            byId.put(formula.id(), new NamedFormula(chosen, formula));
            return faulty.remove(written);
        });
    }

    List<NamedFormula> all() {
        return List.copyOf(byId.values());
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

    private String id(String text) {
        String name = Names.unquote(text);
        return byId.values().stream()
                .filter(dimension -> dimension.name().equals(name)
                        || dimension
                                .formula()
                                .asColumn()
                                .filter(column -> column.qualifiedName().equals(name))
                                .isPresent())
                .map(dimension -> dimension.formula().id())
                .findFirst()
                .orElseThrow(() -> faulty.contains(name)
                        ? new Scope.Unchecked()
                        : new BadInputException("%s is not one of the cube's dimensions. %s"
                                .formatted(
                                        text,
                                        scope.columns()
                                                        .anyMatch(column ->
                                                                column.name().equals(name))
                                                ? "Add it to dimensions"
                                                : Problems.suggest(
                                                        name,
                                                        byId.values().stream()
                                                                .map(NamedFormula::name)
                                                                .toList()))));
    }
}
