package io.trinokylin.plugin.freshness;

import static io.trino.spi.type.DateType.DATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.spi.predicate.Domain;
import io.trino.spi.type.TimestampType;
import io.trinokylin.plugin.FakeSource;
import io.trinokylin.plugin.Offers;
import io.trinokylin.plugin.TestCube;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.match.Binding;
import io.trinokylin.plugin.query.Edges;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.time.TimeRange;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Verdicts and remainders, on a source that exists only as the names of its files. */
class FreshnessCheckTest {
    private static final String ALL = "SELECT count(*) FROM sales";
    private static final String JOINED = ALL + " JOIN days ON d = dt";
    private static final String A = "2024-01-05/a";
    private static final String B = "2024-01-09/b";
    private static final String C = "2024-02-05/c";

    private final FakeSource source = new FakeSource();
    private final SourceLister lister = new SourceLister();

    private TestCube shop() {
        source.files.putAll("sales", List.of(A, B, C));
        source.files.put("days", "/first");
        return new TestCube()
                .join("days", "dt", "d", Join.Strategy.SNAPSHOT)
                .derived("days", "mon")
                .cuboid("dt")
                .segment(1, A, B)
                .segment(2, C);
    }

    /** Any filter on the lookup leaves the fifth of January. */
    private FreshnessCheck newQuery() {
        return new FreshnessCheck(
                new Source(source, null, Offers.TRINO.getDefaultSession().toConnectorSession()),
                lister,
                (_, _) -> Domain.singleValue(DATE, LocalDate.of(2024, 1, 5).toEpochDay()),
                (_, _, _, _, listing) -> listing.files().containsKey("/same rows"),
                Offers.TYPES);
    }

    private static String verdict(FreshnessCheck check, TestCube description, String sql) throws NoMatch {
        BuiltCube cube = description.build();
        StarQuery query = Offers.of(sql).query();
        return switch (check.of(cube, query, Binding.of(query, cube.model()))) {
            case Freshness.Fresh fresh -> "fresh in " + fresh.whole().segments().size();
            case Freshness.Stale stale -> "stale: " + stale.reason().getMessage();
            case Freshness.Partial partial -> {
                assertThatThrownBy(partial::whole).isSameAs(partial.reason());
                List<Remainder> remainder = partial.usable()
                        .remainder(Set.copyOf(partial.coverage().intactSegments()), List.of(), Offers.TYPES);
                assertThat(remainder)
                        .allMatch(scan -> check.canRead(query.sources().getFirst(), scan));
                yield "partial: "
                        + remainder.stream()
                                .map(scan -> new TreeSet<>(scan.files().versions())
                                        + (scan.filter().isAll() ? "" : " filtered"))
                                .toList();
            }
        };
    }

    private String verdict(TestCube cube, String sql) throws NoMatch {
        return verdict(newQuery(), cube, sql);
    }

    @Test
    void onlyThePartitionsThatAQuerySeesMustBeFresh() throws NoMatch {
        TestCube cube = shop();
        assertThat(verdict(cube, ALL)).isEqualTo("fresh in 2");
        source.files.put("sales", "2024-02-05/new");
        assertThat(verdict(cube, ALL)).isEqualTo("partial: [[2024-02-05/new]]");
        assertThat(verdict(cube, ALL + " WHERE dt < DATE '2024-02-01'")).isEqualTo("fresh in 1");
        assertThat(verdict(cube, JOINED + " WHERE mon = 1")).isEqualTo("fresh in 1");
        assertThat(verdict(cube, ALL + " LEFT JOIN days ON d = dt WHERE mon = 1"))
                .startsWith("partial");
    }

    @Test
    void aFilterThatLeavesNoPartitionListsNothing() throws NoMatch {
        assertThat(verdict(shop(), JOINED + " WHERE d = DATE '2024-01-05' AND dt = DATE '2024-01-09'"))
                .isEqualTo("fresh in 0");
        assertThat(source.listings).isZero();
    }

    @Test
    void onlyAFilterOnTheSnapshotOfAPartitionKeysLookupPrunes() throws NoMatch {
        TestCube cube = shop();
        source.files.put("sales", "2024-02-05/new");
        assertThat(verdict(cube, JOINED)).startsWith("partial");
        assertThat(verdict(cube, JOINED + " WHERE mon + day(dt) = 1")).startsWith("partial");
        TestCube direct = new TestCube()
                .join("days", "dt", "d", Join.Strategy.DIRECT)
                .cuboid("dt")
                .segment(1, A, B)
                .segment(2, C);
        assertThat(verdict(direct, JOINED + " WHERE mon = 1")).startsWith("partial");
        TestCube other = new TestCube()
                .join("days", "shipped", "d", Join.Strategy.SNAPSHOT)
                .derived("days", "mon")
                .cuboid("dt")
                .segment(1, A, B)
                .segment(2, C);
        assertThat(verdict(other, ALL + " JOIN days ON d = shipped WHERE mon = 1"))
                .startsWith("partial");
    }

    @Test
    void aLostFileCostsItsPartition() throws NoMatch {
        TestCube cube = shop();
        source.files.remove("sales", B);
        assertThat(verdict(cube, ALL)).isEqualTo("partial: []");
        assertThat(verdict(cube, ALL + " WHERE dt <> DATE '2024-01-09'")).isEqualTo("fresh in 2");
        source.files.put("sales", "2024-01-09/rewritten");
        assertThat(verdict(cube, ALL)).isEqualTo("partial: [[2024-01-09/rewritten]]");
        assertThat(verdict(cube, ALL + " WHERE dt = DATE '2024-01-09'"))
                .startsWith("stale: partition 2024-01-09 of s.sales has data that is new");
    }

    @Test
    void aFileThatReachesPastItsSegmentsIsReadForTheRest() throws NoMatch {
        String wide = "2024-01-05/..2024-03-01";
        source.files.put("sales", wide);
        TestCube cube = new TestCube().cutBy("shipped").cuboid("channel").segment(1, wide);
        assertThat(verdict(cube, ALL)).isEqualTo("partial: [[" + wide + "] filtered]");
        assertThat(verdict(cube, ALL + " WHERE shipped < DATE '2024-02-01'")).isEqualTo("fresh in 1");
        assertThat(verdict(cube.segment(2, wide), ALL)).isEqualTo("fresh in 2");
    }

    @Test
    void anEdgeIsReadOnlyFromTheFilesThatOverlapIt() throws NoMatch {
        BuiltCube cube = shop().cuboid("date_trunc('hour', ts)").build();
        StarQuery query = Offers.of(ALL).query();
        source.files.put("sales", "2024-01-09/new");
        Coverage coverage =
                newQuery().of(cube, query, Binding.of(query, cube.model())).usable();
        Domain noon = Domain.singleValue(
                TimestampType.TIMESTAMP_MILLIS, TimeRange.toMillis(LocalDateTime.of(2024, 1, 9, 12, 0)) * 1000);
        assertThat(coverage.remainder(
                        Set.copyOf(coverage.segments()),
                        List.of(new Edges(cube.bucketings().getFirst().column(), noon, 1000)),
                        Offers.TYPES))
                .map(scan -> scan.files().versions() + " " + scan.filter().isAll())
                .containsExactlyInAnyOrder("[" + B + "] false", "[2024-01-09/new] true");
    }

    @Test
    void theSourcesShareCountsNewFilesLostPartitionsAndEdges() throws NoMatch {
        BuiltCube cube = shop().build();
        StarQuery query = Offers.of(ALL).query();
        source.files.put("sales", "2024-01-09/new");
        Coverage coverage =
                newQuery().of(cube, query, Binding.of(query, cube.model())).usable();
        assertThat(coverage.share(Set.copyOf(coverage.segments()), List.of())).hasToString("25%");
        assertThat(coverage.share(Set.of(coverage.segments().getLast()), List.of()))
                .hasToString("75%");
        assertThat(coverage.share(Set.copyOf(coverage.segments()), List.of(new Edges(null, null, 200_000))))
                .hasToString("30%");
    }

    @Test
    void someChangesLeaveNothingToUse() throws NoMatch {
        TestCube cube = shop();
        source.files.put("days", "/second");
        assertThat(verdict(cube, ALL)).isEqualTo("fresh in 2");
        assertThat(verdict(cube, JOINED)).startsWith("stale: lookup s.days has changed since segment");
        assertThat(verdict(cube, JOINED + " WHERE mon = 1"))
                .startsWith("stale: lookup s.days has changed since segment");
        source.files.put("days", "/same rows");
        assertThat(verdict(cube, JOINED + " WHERE mon = 1"))
                .as("The old snapshot prunes nothing")
                .isEqualTo("fresh in 2");
        source.fingerprint = new SchemaFingerprint("another zone", Map.of());
        assertThat(verdict(cube, ALL)).startsWith("stale: the columns of s.sales");
        assertThat(verdict(cube.offline(), ALL)).startsWith("stale: it is offline");
        assertThat(verdict(new TestCube().cuboid("dt"), ALL)).startsWith("stale: it is not built");
    }

    @Test
    void aQueryListsOnceAndAGracePeriodNotAtAll() throws NoMatch {
        TestCube cube = shop();
        FreshnessCheck query = newQuery();
        assertThat(List.of(verdict(query, cube, ALL), verdict(query, cube, ALL), verdict(cube.withGracePeriod(), ALL)))
                .containsOnly("fresh in 2");
        source.files.put("sales", "2024-03-01/new");
        assertThat(verdict(cube, ALL)).isEqualTo("fresh in 2");
        assertThat(source.listings).isEqualTo(2);

        // The segment is newer than the listing that was remembered.
        source.files.put("sales", "2024-02-05/late");
        assertThat(verdict(
                        new TestCube()
                                .withGracePeriod()
                                .cuboid("dt")
                                .segment(1, A, B)
                                .segment(2, C, "2024-02-05/late")
                                .segment(3, "2024-03-01/new"),
                        ALL))
                .isEqualTo("fresh in 3");
    }
}
