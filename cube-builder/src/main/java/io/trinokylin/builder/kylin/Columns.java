package io.trinokylin.builder.kylin;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.trinokylin.builder.model.Names;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Resolves Kylin's references to a model's columns, which may have a database and a table, an alias, or neither. */
final class Columns {
    private final Map<TableName, Map<String, String>> types;
    private final Map<String, TableName> tables = new LinkedHashMap<>();
    private final SetMultimap<String, String> declared = HashMultimap.create();
    private final Map<String, Boolean> computed = new HashMap<>();

    /** A column of a table or, with no alias, a computed one. */
    record Ref(String alias, String name) {
        String sql() {
            return (alias.isEmpty() ? "" : Names.sql(alias) + ".") + Names.sql(name);
        }

        /** Returns the name that a cube's lists know it by. */
        @Override
        public String toString() {
            return alias.isEmpty() ? name : alias + "." + name;
        }
    }

    /** Starts with the types of the columns of any tables that the metadata describes. */
    Columns(Map<TableName, Map<String, String>> types) {
        this.types = types;
    }

    static TableName table(String text) {
        return Names.table(text.contains(".") ? text : "default." + text);
    }

    String add(TableName table, Optional<String> alias) {
        String name = Names.plain(alias.orElse(table.name()));
        tables.put(name, table);
        return name;
    }

    /** Says that a table has a column, for when its own description is missing. */
    void declare(String table, String column) {
        findAlias(table).ifPresent(alias -> declared.put(alias, column));
    }

    void compute(String name, boolean carried) {
        computed.put(name, carried);
    }

    String alias(String table) {
        return findAlias(table).orElseThrow(() -> new BadInputException("The model has no table " + table));
    }

    private Optional<String> findAlias(String table) {
        return Optional.of(table)
                .filter(tables::containsKey)
                .or(() -> tables.entrySet().stream()
                        .filter(entry -> entry.getValue().toString().equals(table)
                                || entry.getValue().name().equals(table))
                        .map(Map.Entry::getKey)
                        .findFirst());
    }

    /** A bare name is the first table's that has it. */
    Ref resolve(String reference) {
        return resolve(reference, List.copyOf(tables.keySet()));
    }

    /** Resolves a reference that, if it is bare, is to one of some tables. */
    Ref resolve(String reference, List<String> aliases) {
        int dot = reference.lastIndexOf('.');
        String name = reference.substring(dot + 1);
        Optional<String> alias = dot < 0
                ? aliases.stream().filter(candidate -> has(candidate, name)).findFirst()
                : Optional.of(alias(reference.substring(0, dot)));
        if (computed.containsKey(name)
                && alias.filter(known -> has(known, name)).isEmpty()) {
            if (!computed.get(name)) {
                throw new BadInputException(
                        "it uses the computed column %s, which is not carried over".formatted(name));
            }
            return new Ref("", name);
        }
        return new Ref(alias.orElse(aliases.getFirst()), name);
    }

    List<String> aliases() {
        return List.copyOf(tables.keySet());
    }

    boolean knows(String name) {
        return computed.containsKey(name) || tables.keySet().stream().anyMatch(alias -> has(alias, name));
    }

    private boolean has(String alias, String name) {
        return declared.containsEntry(alias, name) || type(new Ref(alias, name)).isPresent();
    }

    /** Returns Hive's name for a column's type. */
    Optional<String> type(Ref column) {
        return Optional.ofNullable(tables.get(column.alias())).map(types::get).map(table -> table.get(column.name()));
    }
}
