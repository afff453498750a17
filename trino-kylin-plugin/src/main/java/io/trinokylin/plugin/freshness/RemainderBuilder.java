package io.trinokylin.plugin.freshness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.match.TimeDomains;
import io.trinokylin.plugin.query.Edges;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.source.FileListing;
import io.trinokylin.plugin.vector.TimeValues;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.TimeAxis;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.time.TimeRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Collects the rows that are left to the source, as one scan for each filter. */
final class RemainderBuilder {
    private static final int MOST_SCANS = 16;

    private final Model model;
    private final TypeManager types;
    private final ListMultimap<TupleDomain<String>, FileListing.File> files =
            MultimapBuilder.linkedHashKeys().arrayListValues().build();

    private final List<Edges> edges;
    private final List<String> edgeColumns;

    RemainderBuilder(Model model, List<Edges> edges, TypeManager types) {
        this.edges = edges;
        this.edgeColumns = edges.stream().map(edge -> edge.column().id()).toList();
        this.model = model;
        this.types = types;
    }

    /** Adds a file's rows that are in none of some segments' ranges. */
    void addOutside(FileListing.File file, List<Optional<TimeRange>> ranges) throws NoMatch {
        files.put(
                ranges.isEmpty()
                        ? TupleDomain.all()
                        : TupleDomain.withColumnDomains(
                                Map.of(timeColumn(), within(ranges).complement())),
                file);
    }

    /**
     * Adds a file's rows that are in an edge, if it may have any.
     *
     * @param held its rows that the cube holds
     * @param ranges those in which the cube holds them, or none if that is all that the query may see
     */
    void addEdges(FileListing.File file, Content held, List<Optional<TimeRange>> ranges) throws NoMatch {
        if (edges.isEmpty() || held.rows() == 0) {
            return;
        }
        TupleDomain<String> rest = ranges.isEmpty()
                ? TupleDomain.all()
                : TupleDomain.withColumnDomains(Map.of(timeColumn(), within(ranges)));
        for (int index = 0; index < edges.size(); index++) {
            Domain values = edges.get(index).values();
            String column = edges.get(index).column().name();
            if (held.extent(edgeColumns.get(index))
                    .map(extent -> values.overlaps(TimeValues.domain(values.getType(), extent)))
                    .orElse(true)) {
                files.put(rest.intersect(TupleDomain.withColumnDomains(Map.of(column, values))), file);
            }
            if (index + 1 < edges.size()) {
                // A row may be in an edge of two columns, and must be read once.
                rest = rest.intersect(TupleDomain.withColumnDomains(Map.of(column, values.complement())));
            }
        }
    }

    private String timeColumn() {
        return model.time().orElseThrow().column().name();
    }

    private Domain within(List<Optional<TimeRange>> ranges) throws NoMatch {
        TimeAxis axis = model.time().orElseThrow();
        if (!TimeDomains.isExact(axis)) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "a file has rows both inside and outside its current segments, and no range of one column tells them apart");
        }
        Type type = types.getType(TypeId.of(axis.column().type()));
        return Domain.union(
                ranges.stream().map(range -> TimeDomains.of(axis, range, type)).toList());
    }

    List<Remainder> build() throws NoMatch {
        if (files.keySet().size() > MOST_SCANS) {
            throw new NoMatch(NoMatch.Stage.FRESHNESS, "the rows that it lacks would take over %d scans", MOST_SCANS);
        }
        return files.asMap().entrySet().stream()
                .filter(scan -> !scan.getKey().isNone())
                .map(scan -> new Remainder(
                        new Task.Pin(
                                model.fact(),
                                scan.getValue().stream()
                                        .map(FileListing.File::version)
                                        .collect(toImmutableSet()),
                                scan.getValue().stream()
                                        .map(FileListing.File::partition)
                                        .collect(toImmutableSet())),
                        scan.getKey()))
                .toList();
    }
}
