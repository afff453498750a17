package io.trinokylin.builder.demo;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.math.Quantiles;
import io.trinokylin.builder.trino.Result;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The times of some runs of a query, and its rows.
 *
 * @param rows of the last run, in no particular order
 */
public record Timing(double medianMillis, Multiset<List<@Nullable Object>> rows) {
    public static Timing of(Connection connection, String sql, int runs) throws SQLException {
        double[] millis = new double[runs];
        List<List<@Nullable Object>> rows = List.of();
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            try (Statement statement = connection.createStatement()) {
                rows = Result.of(statement, sql).rows();
            }
            millis[run] = (double) (System.nanoTime() - start) / 1e6;
        }
        return new Timing(Quantiles.median().compute(millis), HashMultiset.create(rows));
    }

    public static double geometricMean(Collection<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
