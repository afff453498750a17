package io.trinokylin.builder.design;

import io.trinokylin.builder.trino.Trino;
import io.trinokylin.store.Sql;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.NamedExpression;
import io.trinokylin.store.model.State;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.ReadCost;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** How large a model's cuboids would be, from a sample of its joined rows. */
public final class Estimates {
    private static final int DICTIONARY_LIMIT = ReadCost.ROW_GROUP_ROWS / 4;

    private final Sample sample;

    /** The rows and bytes of a cuboid of one segment. */
    public record Size(long rows, long bytes) {}

    /** What a model's estimates depend on, so that they serve for as long as only its cuboids change. */
    record Basis(TableName fact, Map<String, String> selected, String joined) {
        private static final String FACT = "\0";

        static Basis of(Model model) {
            Map<String, String> selected = new TreeMap<>();
            for (Cube cube : model.cubes()) {
                Stream.concat(
                                cube.dimensions().stream().map(NamedExpression::expression),
                                cube.states().stream()
                                        .filter(state -> state.kind().isLarge())
                                        .map(state -> state.arguments().getLast()))
                        .forEach(expression -> selected.put(expression.id(), expression.sql()));
            }
            StringBuilder joined = new StringBuilder("(SELECT %s FROM %s)"
                    .formatted(Column.aliases(model.columns(model.factAlias()), Column::name), FACT));
            for (Join join : model.joins()) {
                selected.put(join.matched().id(), Sql.identifier(join.matched().id()));
                joined.append(join.leftJoin(model.columns(join.alias())));
            }
            model.filter().ifPresent(filter -> joined.append(" WHERE ").append(filter.sql()));
            return new Basis(model.fact(), selected, joined.toString());
        }

        Estimates read(Trino trino, long rows) {
            return new Estimates(Sample.read(
                    trino,
                    fact,
                    rows,
                    selected,
                    sampled -> joined.replaceFirst(FACT, Matcher.quoteReplacement(sampled))));
        }
    }

    private Estimates(Sample sample) {
        this.sample = sample;
    }

    Sample sample() {
        return sample;
    }

    public double sourceRows() {
        return sample.rows();
    }

    public double cardinality(String dimension) {
        return sample.distinct(List.of(dimension));
    }

    public Size of(Cube cube, Cuboid cuboid) {
        return of(cuboid.dimensions(), cuboid.index() ? List.of(State.ROWS) : cube.states());
    }

    public Size of(List<String> dimensions, Collection<State> states) {
        double rows = Math.max(Math.min(1, sample.rows()), sample.distinct(dimensions));
        double perRow = dimensions.stream().mapToDouble(this::bytes).sum()
                + states.stream()
                        .mapToDouble(state -> bytes(state, sample.rows() / Math.max(1, rows)))
                        .sum();
        return new Size(Math.round(rows), Math.round(rows * perRow) + 300L * (dimensions.size() + states.size()));
    }

    /** Sorted codes of a dictionary take almost no room. */
    private double bytes(String dimension) {
        return cardinality(dimension) < DICTIONARY_LIMIT ? 0.15 : sample.width(dimension) / 3;
    }

    /** Returns the compressed size of a state that stands for so many source rows. */
    private double bytes(State state, double rows) {
        double values = state.kind().isLarge() ? -Math.expm1(-rows / keys(state)) * keys(state) : 0;
        return switch (state.kind()) {
            case COUNT -> 0.7;
            case SUM, MIN, MAX -> state.arguments().getFirst().type().matches("double|real") ? 7.5 : 4;
            case MOMENTS -> 16;
            case BITMAP -> 8 + Math.min(2 * values, keys(state) / 8 + values / 8);
            case HLL -> 8 + Math.min(4 * values, 0.4 * (1 << state.size()));
            case DIGEST, QUANTILES -> 12 + 3.5 * Math.min(rows, 300);
            case TOP -> 8 + 7 * Math.min(values, 2 * state.size());
        };
    }

    private double keys(State state) {
        return Math.max(1, cardinality(state.arguments().getLast().id()));
    }
}
