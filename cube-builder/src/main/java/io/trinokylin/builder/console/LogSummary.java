package io.trinokylin.builder.console;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.math.Quantiles;
import io.trinokylin.store.log.LoggedQuery;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The query log in figures.
 *
 * @param periods equal stretches of time, oldest first, less those without a query
 * @param misses those that took longest in all
 */
public record LogSummary(Period total, List<Period> periods, List<Miss> misses) {
    private static final int PERIODS = 60;
    private static final int MISSES = 20;

    /**
     * Queries from a time in epoch milliseconds on, with the median times of those that cubes answered alone and of the
     * others.
     */
    public record Period(
            long start,
            int queries,
            int hits,
            @JsonProperty("hit_millis") Optional<Double> hitMillis,
            @JsonProperty("miss_millis") Optional<Double> missMillis) {
        static Period of(long start, List<LoggedQuery> queries) {
            Map<Boolean, List<Long>> millis = queries.stream()
                    .collect(Collectors.partitioningBy(
                            query -> query.reason().isEmpty(), mapping(LoggedQuery::millis, Collectors.toList())));
            Function<Boolean, Optional<Double>> median = hit -> Optional.ofNullable(millis.get(hit))
                    .filter(times -> !times.isEmpty())
                    .map(Quantiles.median()::compute);
            return new Period(
                    start,
                    queries.size(),
                    requireNonNull(millis.get(true)).size(),
                    median.apply(true),
                    median.apply(false));
        }
    }

    public record Miss(String fact, Optional<String> shape, String reason, int queries, long millis) {}

    static LogSummary of(List<LoggedQuery> log) {
        LongSummaryStatistics times =
                log.stream().mapToLong(LoggedQuery::startedAt).summaryStatistics();
        long length = Math.max(1000, (times.getMax() - times.getMin()) / PERIODS);
        return new LogSummary(
                Period.of(log.isEmpty() ? 0 : times.getMin(), log),
                log.stream()
                        .collect(groupingBy(
                                query -> query.startedAt() / length * length, TreeMap::new, Collectors.toList()))
                        .entrySet()
                        .stream()
                        .map(period -> Period.of(period.getKey(), period.getValue()))
                        .toList(),
                log.stream()
                        .filter(query -> query.reason().isPresent())
                        .collect(groupingBy(query -> List.of(query.fact(), query.shape(), query.reason())))
                        .values()
                        .stream()
                        .map(same -> new Miss(
                                same.getFirst().fact().toString(),
                                same.getFirst().shape(),
                                same.getFirst().reason().orElseThrow(),
                                same.size(),
                                same.stream().mapToLong(LoggedQuery::millis).sum()))
                        .sorted(comparingLong(Miss::millis).reversed())
                        .limit(MISSES)
                        .toList());
    }
}
