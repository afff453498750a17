package io.trinokylin.plugin.source;

import static java.util.Comparator.comparing;

import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.catalog.CubeView;
import io.trinokylin.plugin.catalog.SegmentView;
import io.trinokylin.plugin.match.NoMatch;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.Span;
import io.trinokylin.store.time.TimeRange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Accounts for every file that Hive would read for a query: its rows must be in exactly the segments returned, and
 * those segments must hold no row that the query could see and Hive would not.
 *
 * @param partitions the partitions that the query can see, which are the ones listed
 * @param mayMatch whether the query may see rows of a range or, given none, undated rows
 */
public record Coverage(
        CubeView cube,
        HiveTableHandle fact,
        Layout layout,
        TupleDomain<String> partitions,
        Predicate<Optional<TimeRange>> mayMatch) {
    /** Returns the segments that stand for the listed files, oldest first. */
    public List<SegmentView> segments(Listing listing) throws NoMatch {
        Set<SegmentView> holding = new HashSet<>();
        for (Map.Entry<String, Listing.File> file : listing.files().entrySet()) {
            List<CubeView.Holder> holders = cube.holders(file.getKey());
            if (holders.isEmpty()) {
                throw new NoMatch(
                        NoMatch.Stage.FRESHNESS,
                        "%s has data that is new or has changed since the last build. Run: cube-builder sync %s",
                        describe(file.getValue().partition()),
                        cube.saved().name());
            }
            Optional<String> unbuilt = unbuilt(holders);
            if (unbuilt.isPresent()) {
                throw new NoMatch(
                        NoMatch.Stage.FRESHNESS,
                        "the %s rows are not built. Run: cube-builder sync %s",
                        unbuilt.get(),
                        cube.saved().name());
            }
            holders.forEach(holder -> holding.add(holder.segment()));
        }
        List<SegmentView> used = new ArrayList<>();
        for (SegmentView view : holding) {
            if (!view.segment().layout().holdsIn(layout)) {
                throw new NoMatch(
                        NoMatch.Stage.FRESHNESS,
                        "the columns of %s, or the Hive settings that they are read with, are not those of the build",
                        HiveTables.name(fact));
            }
            if (mayMatch.test(view.segment().range())) {
                checkNothingGone(view, listing);
                used.add(view);
            }
        }
        used.sort(comparing(SegmentView::segment, Segment.BY_TIME));
        return used;
    }

    /** Returns the partitions whose rows the segments do not hold as they are now. */
    public List<String> outdatedPartitions(Listing listing) {
        return Stream.concat(
                        listing.files().entrySet().stream()
                                .filter(file -> cube.holders(file.getKey()).isEmpty()
                                        || unbuilt(cube.holders(file.getKey())).isPresent())
                                .map(file -> file.getValue().partition()),
                        cube.segments().stream()
                                .flatMap(view -> gone(view, listing))
                                .map(SourceFile::partition))
                .distinct()
                .toList();
    }

    /** Names a range in which a file has rows that the query may see and that no segment holds. */
    private Optional<String> unbuilt(List<CubeView.Holder> holders) {
        Span span = holders.getFirst().file().span();
        if (span.within(holders.getFirst().segment().segment().range())) {
            return Optional.empty();
        }
        List<Optional<TimeRange>> built = holders.stream()
                .map(holder -> holder.segment().segment().range())
                .toList();
        List<Optional<TimeRange>> missing = new ArrayList<>();
        span.dated()
                .ifPresent(dated -> dated.minus(
                                built.stream().flatMap(Optional::stream).toList())
                        .forEach(gap -> missing.add(Optional.of(gap))));
        if (span.undated() && !built.contains(Optional.empty())) {
            missing.add(Optional.empty());
        }
        return missing.stream().filter(mayMatch).findFirst().map(Segment::name);
    }

    private void checkNothingGone(SegmentView view, Listing listing) throws NoMatch {
        Optional<SourceFile> gone = gone(view, listing).findFirst();
        if (gone.isPresent()) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "%s has lost data that segment %s holds. Run: cube-builder sync %s",
                    describe(gone.get().partition()),
                    view.segment().name(),
                    cube.saved().name());
        }
    }

    private Stream<SourceFile> gone(SegmentView view, Listing listing) {
        return view.segment().files().stream()
                .filter(file -> file.content().rows() > 0
                        && !listing.files().containsKey(file.version())
                        && isVisible(file.partition()));
    }

    private boolean isVisible(String partition) {
        Map<String, Domain> domains = partitions.getDomains().orElseThrow();
        return HiveTables.keys(fact, partition).entrySet().stream().allMatch(key -> {
            Domain domain = domains.get(key.getKey().getName());
            return domain == null || domain.includesNullableValue(key.getValue().getValue());
        });
    }

    private String describe(String partition) {
        return fact.getPartitionColumns().isEmpty()
                ? "table " + HiveTables.name(fact)
                : "partition " + partition + " of " + HiveTables.name(fact);
    }
}
