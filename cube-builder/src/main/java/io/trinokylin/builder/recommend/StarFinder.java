package io.trinokylin.builder.recommend;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import io.trinokylin.builder.design.Profiler;
import io.trinokylin.builder.source.DuplicateKeys;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds which table of a demand is the fact table, and which of its equalities are joins: those that reach a unique
 * key.
 */
final class StarFinder {
    private final Trino trino;
    private final Profiler profiler;
    private final Map<List<Object>, Boolean> unique = new HashMap<>();

    StarFinder(Trino trino, Profiler profiler) {
        this.trino = trino;
        this.profiler = profiler;
    }

    /** Tries the largest table first. */
    Star find(WorkloadQuery query, QueryRequirements requirements) {
        requirements.obstacle().ifPresent(obstacle -> {
            throw new BadInputException(obstacle);
        });
        List<Star> attempts = new ArrayList<>();
        for (int fact : IntStream.range(0, requirements.tables().size())
                .filter(table -> !requirements.tables().get(table).outer())
                .boxed()
                .sorted(comparingLong(table ->
                        -profiler.size(requirements.tables().get(table).name()).rows()))
                .toList()) {
            attempts.add(grow(query, requirements, fact));
            if (attempts.getLast().links().size() == requirements.tables().size()) {
                return attempts.getLast();
            }
        }
        Star best = attempts.getFirst();
        throw new BadInputException("it joins %s to %s on no unique key"
                .formatted(
                        IntStream.range(0, requirements.tables().size())
                                .filter(table -> !best.links().containsKey(table))
                                .mapToObj(table ->
                                        requirements.tables().get(table).name().toString())
                                .collect(joining(" and ")),
                        best.fact()));
    }

    private Star grow(WorkloadQuery query, QueryRequirements requirements, int fact) {
        Map<Integer, Link> links = new LinkedHashMap<>(
                Map.of(fact, Link.fact(requirements.tables().get(fact).name())));
        List<QueryRequirements.Equality> remaining = new ArrayList<>(requirements.equalities());
        for (Queue<Integer> parents = new ArrayDeque<>(List.of(fact)); !parents.isEmpty(); ) {
            int parent = parents.remove();
            for (int table = 0; table < requirements.tables().size(); table++) {
                Map<String, String> keys = new TreeMap<>();
                List<QueryRequirements.Equality> used = new ArrayList<>();
                for (QueryRequirements.Equality equality : remaining) {
                    QueryRequirements.Ref own = equality.left().table() == table ? equality.left() : equality.right();
                    QueryRequirements.Ref other = equality.left().table() == table ? equality.right() : equality.left();
                    if (own.table() == table
                            && other.table() == parent
                            && keys.putIfAbsent(own.column(), other.column()) == null) {
                        used.add(equality);
                    }
                }
                TableName name = requirements.tables().get(table).name();
                if (!links.containsKey(table) && !keys.isEmpty() && isUnique(name, keys.keySet())) {
                    links.put(table, new Link(name, Optional.ofNullable(links.get(parent)), keys));
                    remaining.removeAll(used);
                    parents.add(table);
                }
            }
        }
        Stream<QueryRequirements.Use> compared = remaining.stream()
                .flatMap(equality -> Stream.of(equality.left(), equality.right()))
                .map(column -> new QueryRequirements.Use(column, QueryRequirements.Usage.OTHER, Optional.empty()));
        return new Star(
                query,
                requirements,
                links,
                Stream.concat(requirements.uses().stream(), compared).toList());
    }

    private boolean isUnique(TableName table, Set<String> names) {
        return unique.computeIfAbsent(List.of(table, Set.copyOf(names)), _ -> {
            List<Join.Key> keys = names.stream()
                    .map(name -> new Column("lookup", name, "", "").expression())
                    .map(column -> new Join.Key(column, column))
                    .toList();
            return DuplicateKeys.find(
                            trino,
                            Task.NOTHING,
                            new Join(
                                    "",
                                    "lookup",
                                    table,
                                    Join.Kind.INNER,
                                    keys,
                                    Optional.empty(),
                                    Optional.empty(),
                                    Join.Strategy.DIRECT,
                                    false))
                    .isEmpty();
        });
    }
}
