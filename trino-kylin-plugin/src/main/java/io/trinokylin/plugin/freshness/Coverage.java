package io.trinokylin.plugin.freshness;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.query.Edges;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.query.SourceShare;
import io.trinokylin.plugin.source.FileListing;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.TimeSpan;
import io.trinokylin.store.time.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Compares the files that the source would read for a query with those that a cube's segments were built from. It is a
 * pure function of the two.
 *
 * <p>A cube is fresh if every listed file's rows are in its segments, and those segments hold no row that the query
 * could see and the source would not give.
 */
public final class Coverage {
    private static final long MOST_FOOTER_BYTES = 4096;

    private final BuiltCube cube;
    private final Partitioning partitioning;
    private final Predicate<Optional<TimeRange>> mayMatch;
    private final FileListing listing;
    private final List<BuiltSegment> segments;

    /** The files that segments hold rows of, and that the source no longer has. */
    private final ListMultimap<BuiltSegment, SourceFile> gone =
            MultimapBuilder.linkedHashKeys().arrayListValues().build();

    /**
     * Compares a listing with a cube.
     *
     * @param partitions those that the query can see, which are the ones listed
     * @param mayMatch whether the query may see rows of a range or, given none, undated rows
     */
    Coverage(
            BuiltCube cube,
            Partitioning partitioning,
            TupleDomain<String> partitions,
            Predicate<Optional<TimeRange>> mayMatch,
            FileListing listing) {
        this.cube = cube;
        this.partitioning = partitioning;
        this.mayMatch = mayMatch;
        this.listing = listing;
        this.segments = listing.files().keySet().stream()
                .flatMap(version -> cube.holders(version).stream())
                .map(BuiltCube.Holder::segment)
                .distinct()
                .filter(built -> mayMatch.test(built.segment().range()))
                .sorted(comparing(BuiltSegment::segment, Segment.BY_TIME))
                .toList();
        for (BuiltSegment built : segments) {
            built.segment().files().stream()
                    .filter(file -> file.content().rows() > 0
                            && !listing.files().containsKey(file.version())
                            && partitioning.includes(partitions, file.partition()))
                    .forEach(file -> gone.put(built, file));
        }
    }

    /** Returns the segments that hold rows of the listed files that the query may see, oldest first. */
    public List<BuiltSegment> segments() {
        return segments;
    }

    public Partitioning partitioning() {
        return partitioning;
    }

    /** Returns the verdict, given how the fact table is read now. */
    Freshness verdict(SchemaFingerprint current) {
        if (!segments.stream().allMatch(built -> built.segment().fingerprint().holdsIn(current))) {
            return new Freshness.Stale(new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "the columns of %s, or the Hive settings that they are read with, are not those of the build",
                    cube.model().fact()));
        }
        Optional<NoMatch> difference = firstDifference();
        if (difference.isEmpty()) {
            return new Freshness.Fresh(this);
        }
        return segments.isEmpty()
                ? new Freshness.Stale(difference.get())
                : new Freshness.Partial(this, difference.get());
    }

    private Optional<NoMatch> firstDifference() {
        NoMatch.Stage stage = segments.isEmpty() ? NoMatch.Stage.FRESHNESS : NoMatch.Stage.PARTIAL;
        String name = cube.saved().name();
        for (FileListing.File file : listing.files().values()) {
            List<BuiltCube.Holder> holders = cube.holders(file.version());
            if (holders.isEmpty()) {
                return Optional.of(new NoMatch(
                        stage,
                        "%s has data that is new or has changed since the last build. Run: cube-builder sync %s",
                        describe(file.partition()),
                        name));
            }
            List<Optional<TimeRange>> unbuilt =
                    missingRanges(holders.getFirst().file().span(), holders);
            if (!unbuilt.isEmpty()) {
                return Optional.of(new NoMatch(
                        stage,
                        "the %s rows are not built. Run: cube-builder sync %s",
                        Segment.name(unbuilt.getFirst()),
                        name));
            }
        }
        return gone.entries().stream()
                .findFirst()
                .map(lost -> new NoMatch(
                        stage,
                        "%s has lost data that segment %s holds. Run: cube-builder sync %s",
                        describe(lost.getValue().partition()),
                        lost.getKey().segment().name(),
                        name));
    }

    /** Returns the ranges in which a file has rows that the query may see and that none of some segments holds. */
    private List<Optional<TimeRange>> missingRanges(TimeSpan span, List<BuiltCube.Holder> holders) {
        if (holders.size() == 1
                && span.within(holders.getFirst().segment().segment().range())) {
            return List.of();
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
        return missing.stream().filter(mayMatch).toList();
    }

    private String describe(String partition) {
        return (partitioning.keys().isEmpty() ? "table " : "partition " + partition + " of ")
                + cube.model().fact();
    }

    /**
     * Returns the partitions whose rows the segments may still answer for, as a filter on one key. It leaves out all
     * that have lost a file, if the table has such a key.
     */
    public TupleDomain<String> intactPartitions() {
        Optional<String> key = Stream.concat(
                        cube.model().time().stream().map(axis -> axis.column().name()),
                        partitioning.keys().keySet().stream())
                .filter(partitioning::prunesBy)
                .findFirst();
        if (gone.isEmpty() || key.isEmpty()) {
            return TupleDomain.all();
        }
        Domain lost = partitioning
                .enclose(gone.values().stream()
                        .map(SourceFile::partition)
                        .distinct()
                        .toList())
                .getDomain(key.get(), requireNonNull(partitioning.keys().get(key.get())));
        return TupleDomain.withColumnDomains(Map.of(key.get(), lost.complement()));
    }

    /** Returns the segments that hold no lost row of the {@link #intactPartitions}. */
    public List<BuiltSegment> intactSegments() {
        TupleDomain<String> intact = intactPartitions();
        return segments.stream()
                .filter(built -> !intact.isNone()
                        && gone.get(built).stream().noneMatch(file -> partitioning.includes(intact, file.partition())))
                .toList();
    }

    /**
     * Returns the rows that the query may see, less those that some segments have in the {@link #intactPartitions}
     * outside the edges. Fails if no filter can tell the two apart.
     */
    public List<Remainder> remainder(Set<BuiltSegment> used, List<Edges> edges, TypeManager types) throws NoMatch {
        TupleDomain<String> intact = intactPartitions();
        RemainderBuilder remainder = new RemainderBuilder(cube.model(), edges, types);
        for (FileListing.File file : listing.files().values()) {
            List<BuiltCube.Holder> all = cube.holders(file.version());
            List<BuiltCube.Holder> holders = all.stream()
                    .filter(holder -> used.contains(holder.segment()))
                    .toList();
            if (all.isEmpty() || !partitioning.includes(intact, file.partition())) {
                remainder.addOutside(file, List.of());
                continue;
            }
            List<Optional<TimeRange>> held = Lists.transform(
                    holders, holder -> holder.segment().segment().range());
            boolean partly =
                    !missingRanges(all.getFirst().file().span(), holders).isEmpty();
            if (partly) {
                remainder.addOutside(file, held);
            }
            remainder.addEdges(
                    file,
                    holders.stream().map(holder -> holder.file().content()).reduce(Content.EMPTY, Content::plus),
                    partly ? held : List.of());
        }
        return remainder.build();
    }

    /** Returns how {@link #remainder} divides the rows. New files are taken to be as dense as those that were built. */
    public SourceShare share(Set<BuiltSegment> used, List<Edges> edges) {
        TupleDomain<String> intact = intactPartitions();
        // A small file is mostly its footer.
        long footer = Math.min(
                MOST_FOOTER_BYTES,
                listing.files().values().stream()
                                .mapToLong(FileListing.File::bytes)
                                .min()
                                .orElse(1)
                        - 1);
        long inCube = 0;
        long outside = 0;
        long sourceBytes = 0;
        double builtRows = 0;
        double builtBytes = 0;
        double newBytes = 0;
        for (FileListing.File file : listing.files().values()) {
            List<BuiltCube.Holder> holders = cube.holders(file.version());
            boolean left = holders.isEmpty();
            for (BuiltCube.Holder holder : holders) {
                long rows = holder.file().content().rows();
                builtRows += (double) rows;
                if (used.contains(holder.segment()) && partitioning.includes(intact, file.partition())) {
                    inCube += rows;
                } else if (mayMatch.test(holder.segment().segment().range())) {
                    outside += rows;
                    left = true;
                }
            }
            sourceBytes += left ? file.bytes() : 0;
            if (holders.isEmpty()) {
                newBytes += (double) (file.bytes() - footer);
            } else {
                builtBytes += (double) (file.bytes() - footer);
            }
        }
        long inEdges = Math.min(inCube, edges.stream().mapToLong(Edges::rows).sum());
        return new SourceShare(
                (double) (inCube - inEdges),
                (double) (outside + inEdges) + newBytes * builtRows / Math.max(1, builtBytes),
                sourceBytes);
    }
}
