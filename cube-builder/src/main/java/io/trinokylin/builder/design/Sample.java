package io.trinokylin.builder.design;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.model.TableName;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some expressions' values on a random share of a table's rows, each row taken by itself. */
final class Sample {
    private static final int MAX_ROWS = 500_000;
    private static final int MAX_VALUES = 10_000_000;

    /** A column's values as numbers, of which 0 is NULL, and their mean length as text. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Values(int[] codes, int count, double width) {}

    private final double share;
    private final int size;
    private final Map<String, Values> columns = new HashMap<>();
    private final Map<Set<String>, Double> estimates = new ConcurrentHashMap<>();

    /** Numbers a column's values as they arrive. */
    private static final class Collector {
        private final Map<Object, Integer> known = new HashMap<>();
        private final IntStream.Builder codes = IntStream.builder();

        void add(@Nullable Object value) {
            codes.add(value == null ? 0 : known.computeIfAbsent(value, _ -> known.size() + 1));
        }

        Values finish() {
            return new Values(
                    codes.build().toArray(),
                    known.size() + 1,
                    known.keySet().stream()
                            .limit(1000)
                            .mapToInt(value -> value.toString().length())
                            .average()
                            .orElse(0));
        }
    }

    /** Makes a sample of the rows that a source hands over, which have the named columns. */
    Sample(double share, List<String> names, Consumer<Consumer<List<@Nullable Object>>> source) {
        List<Collector> collectors = names.stream().map(_ -> new Collector()).toList();
        source.accept(row -> {
            for (int column = 0; column < row.size(); column++) {
                collectors.get(column).add(row.get(column));
            }
        });
        Streams.forEachPair(names.stream(), collectors.stream().map(Collector::finish), columns::put);
        this.share = share;
        this.size = values(names.getFirst()).codes().length;
    }

    /**
     * Reads a sample.
     *
     * @param selected the SQL of each column, by its name
     * @param from gives the rows to select from, given the sampled table
     */
    static Sample read(
            Trino trino, TableName table, long rows, Map<String, String> selected, UnaryOperator<String> from) {
        double share = Math.min(1, Math.min(MAX_ROWS, MAX_VALUES / selected.size()) / (double) rows);
        String sampled = table.sql() + (share < 1 ? " TABLESAMPLE BERNOULLI (%s)".formatted(share * 100) : "");
        return new Sample(
                share,
                List.copyOf(selected.keySet()),
                consumer -> trino.stream(
                        "SELECT %s FROM %s".formatted(String.join(", ", selected.values()), from.apply(sampled)),
                        consumer));
    }

    /** Returns about how many rows the sample stands for. */
    double rows() {
        return size / share;
    }

    double nullShare(String column) {
        return (double) Arrays.stream(values(column).codes())
                        .filter(code -> code == 0)
                        .count()
                / Math.max(1, size);
    }

    double width(String column) {
        return values(column).width();
    }

    /** Returns about how many combinations of the columns' values all the rows have. NULL is a value. */
    double distinct(Collection<String> names) {
        double product = names.size() == 1
                ? rows()
                : names.stream().mapToDouble(name -> distinct(List.of(name))).reduce(1, (left, right) -> left * right);
        return estimates.computeIfAbsent(Set.copyOf(names), set -> {
            long[] hashes = new long[size];
            for (String name : set) {
                int[] codes = values(name).codes();
                for (int row = 0; row < size; row++) {
                    hashes[row] = (Long.rotateLeft(hashes[row], 29) ^ codes[row]) * 0x9E3779B97F4A7C15L;
                }
            }
            return Math.min(Frequencies.of(hashes).extrapolate(share), Math.min(product, rows()));
        });
    }

    /**
     * Returns whether each value of one column goes with one value of another, and enough of them repeat for that to
     * mean something.
     */
    boolean determines(String column, String other) {
        Values from = values(column);
        Values to = values(other);
        int[] seen = new int[from.count()];
        for (int row = 0; row < size; row++) {
            int earlier = seen[from.codes()[row]];
            if (earlier != 0 && earlier != to.codes()[row] + 1) {
                return false;
            }
            seen[from.codes()[row]] = to.codes()[row] + 1;
        }
        return to.count() > 2 && size - from.count() >= Math.min(1000, size / 2);
    }

    private Values values(String column) {
        return requireNonNull(columns.get(column));
    }
}
