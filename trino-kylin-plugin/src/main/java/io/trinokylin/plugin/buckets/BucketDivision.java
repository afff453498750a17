package io.trinokylin.plugin.buckets;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.TimeValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The buckets that a query needs, as those whose rows it treats alike and the edges, which only the source can tell
 * apart.
 *
 * @param alike in the order of their keys
 * @param alikeKeys holds their keys, and that of no other bucket
 * @param edgeValues holds the column's value for each row of an edge, and for no row of a bucket that is alike
 */
public record BucketDivision(List<Bucket> alike, List<Bucket> edges, Domain alikeKeys, Domain edgeValues) {
    private enum Verdict {
        UNUSED,
        ALIKE,
        EDGE
    }

    /**
     * Divides buckets.
     *
     * @param buckets in the order of their keys
     * @param values the expressions that must be constant in a bucket
     */
    public static BucketDivision of(
            List<Bucket> buckets, Type keyType, Type columnType, List<BucketFilter> filters, List<TimeTerm> values) {
        IdentityHashMap<Bucket, Verdict> verdicts = new IdentityHashMap<>(buckets.size());
        buckets.forEach(bucket -> verdicts.put(bucket, verdict(bucket, filters, values)));
        Comparator<Object> order = TimeValues.order(columnType).orElseThrow();
        Domain edgeValues = Domain.none(columnType);
        if (verdicts.containsValue(Verdict.EDGE)) {
            List<Bucket> byTime = buckets.stream()
                    .sorted(comparing(Bucket::min, Comparator.nullsFirst(order)))
                    .toList();
            spreadEdges(
                    byTime.stream()
                            .filter(bucket -> bucket.min() != null && verdicts.get(bucket) != Verdict.UNUSED)
                            .toList(),
                    verdicts,
                    order);
            edgeValues =
                    runs(byTime, bucket -> verdicts.get(bucket) == Verdict.EDGE, columnType, Bucket::min, Bucket::max);
        }
        List<Bucket> alike = buckets.stream()
                .filter(bucket -> verdicts.get(bucket) == Verdict.ALIKE)
                .toList();
        return new BucketDivision(
                alike,
                buckets.stream()
                        .filter(bucket -> verdicts.get(bucket) == Verdict.EDGE)
                        .toList(),
                alike.size() == buckets.size()
                        ? Domain.all(keyType)
                        : runs(
                                buckets,
                                bucket -> verdicts.get(bucket) == Verdict.ALIKE,
                                keyType,
                                Bucket::key,
                                Bucket::key),
                edgeValues);
    }

    private static Verdict verdict(Bucket bucket, List<BucketFilter> filters, List<TimeTerm> values) {
        boolean alike = true;
        for (BucketFilter filter : filters) {
            BucketFilter.Keeps keeps = filter.of(bucket);
            if (keeps == BucketFilter.Keeps.NONE) {
                return Verdict.UNUSED;
            }
            alike &= keeps == BucketFilter.Keeps.ALL;
        }
        return alike && values.stream().allMatch(value -> value.isConstant(bucket)) ? Verdict.ALIKE : Verdict.EDGE;
    }

    /**
     * The source finds an edge's rows by their time. So a bucket whose times overlap an edge's, as those of
     * {@code hour(ts)} do, is an edge too.
     */
    private static void spreadEdges(
            List<Bucket> byTime, IdentityHashMap<Bucket, Verdict> verdicts, Comparator<Object> order) {
        for (int start = 0, end; start < byTime.size(); start = end) {
            Object reach = requireNonNull(byTime.get(start).max());
            for (end = start + 1;
                    end < byTime.size() && order.compare(byTime.get(end).min(), reach) <= 0;
                    end++) {
                reach = Comparators.max(reach, requireNonNull(byTime.get(end).max()), order);
            }
            List<Bucket> overlapping = byTime.subList(start, end);
            if (overlapping.stream().anyMatch(bucket -> verdicts.get(bucket) == Verdict.EDGE)) {
                overlapping.forEach(bucket -> verdicts.put(bucket, Verdict.EDGE));
            }
        }
    }

    /** Returns one range for each run of chosen buckets. */
    private static Domain runs(
            List<Bucket> buckets,
            Predicate<Bucket> chosen,
            Type type,
            Function<Bucket, @Nullable Object> low,
            Function<Bucket, @Nullable Object> high) {
        Comparator<Object> order = TimeValues.order(type).orElseThrow();
        List<Bucket> dated =
                buckets.stream().filter(bucket -> bucket.key() != null).toList();
        List<Range> ranges = new ArrayList<>();
        for (int start = 0; start < dated.size(); start++) {
            if (chosen.test(dated.get(start))) {
                Object from = requireNonNull(low.apply(dated.get(start)));
                Object to = from;
                for (; start < dated.size() && chosen.test(dated.get(start)); start++) {
                    to = Comparators.max(to, requireNonNull(high.apply(dated.get(start))), order);
                }
                ranges.add(Range.range(type, from, true, to, true));
            }
        }
        return Domain.create(
                ValueSet.copyOfRanges(type, ranges),
                buckets.stream().anyMatch(bucket -> bucket.key() == null && chosen.test(bucket)));
    }

    public static long rows(List<Bucket> buckets) {
        return buckets.stream().mapToLong(Bucket::rows).sum();
    }
}
