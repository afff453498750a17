package io.trinokylin.plugin.match;

import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.buckets.Bucket;
import io.trinokylin.plugin.buckets.BucketDivision;
import io.trinokylin.plugin.buckets.BucketFilter;
import io.trinokylin.plugin.buckets.Evaluation;
import io.trinokylin.plugin.buckets.TimeTerm;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Expr.Literal;
import io.trinokylin.plugin.query.Edges;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.read.Reading;
import io.trinokylin.plugin.scan.BucketValues;
import io.trinokylin.plugin.vector.ValueBounds;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.segment.Segment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Checks a match that relies on time buckets, one bucket at a time. The match then reads the buckets whose rows the
 * query treats alike, with the values that its expressions have there, and names the others as edges.
 *
 * @param index gives the buckets that some segments have together, in the order of their keys
 */
public record BucketResolver(Routes routes, Index index, Evaluation evaluation) {
    /** The source is given one range for each run of edges. */
    private static final int MOST_EDGE_RANGES = 2000;

    private static final int LISTED_RANGES = 3;

    /** Reads the buckets that segments have recorded. */
    public interface Index {
        List<Bucket> buckets(Bucketing bucketing, List<Segment> segments) throws NoMatch;
    }

    public Match resolve(Match match) throws NoMatch {
        Match resolved = match;
        for (Bucketing bucketing : routes.bucketings()) {
            resolved = resolve(resolved, bucketing);
        }
        return resolved;
    }

    private Match resolve(Match match, Bucketing bucketing) throws NoMatch {
        Field key = routes.stored(bucketing);
        String relation = Routes.bucketRelation(key.name());
        Predicate<Condition> isTest = condition -> condition.expression() instanceof Field field
                && field.relation().equals(relation);
        List<Reading> readings =
                match.choices().stream().map(Choice::reading).distinct().toList();
        List<BucketFilter> filters = readings.stream()
                .flatMap(reading -> reading.conditions().stream())
                .filter(isTest)
                .distinct()
                .map(test -> new BucketFilter(test.replace(routes::bucketTerm), evaluation))
                .toList();
        Map<Field, TimeTerm> values = Maps.toMap(
                readings.stream()
                        .flatMap(reading -> Stream.concat(
                                reading.values().stream(),
                                reading.conditions().stream()
                                        .filter(isTest.negate())
                                        .map(Condition::expression)))
                        .flatMap(Expr::fields)
                        .filter(field -> field.relation().equals(relation))
                        .iterator(),
                column -> new TimeTerm(routes.bucketTerm(column), evaluation));
        if (filters.isEmpty() && values.isEmpty()) {
            return match;
        }

        List<Bucket> buckets = index.buckets(bucketing, Lists.transform(match.choices(), Choice::segment));
        BucketDivision division = BucketDivision.of(
                buckets, key.type(), routes.type(bucketing.column().type()), filters, List.copyOf(values.values()));
        if (BucketDivision.rows(division.edges()) > BucketDivision.rows(division.alike())
                || division.edgeValues().getValues().getRanges().getRangeCount() > MOST_EDGE_RANGES) {
            throw new NoMatch(
                    NoMatch.Stage.CUBOIDS,
                    "the buckets of its dimension %s are too coarse: the query tells too many of their rows apart by %s",
                    bucketing.name(),
                    bucketing.column().name());
        }
        List<BucketValues> computed =
                values.isEmpty() ? List.of() : List.of(compute(relation, key, division.alike(), values));
        Map<Reading, Reading> rewritten = Maps.toMap(
                readings,
                reading -> new Reading(
                        Stream.concat(
                                        Stream.of(new Condition(key, division.alikeKeys()))
                                                .filter(condition ->
                                                        !condition.domain().isAll()),
                                        reading.conditions().stream().filter(isTest.negate()))
                                .toList(),
                        reading.values(),
                        reading.feeds(),
                        reading.lookups(),
                        concat(reading.buckets(), computed)));
        List<Choice> choices = match.choices().stream()
                .filter(choice -> division.alikeKeys()
                        .overlaps(Optional.ofNullable(choice.segment().bounds().get(key.name()))
                                .map(bounds -> ValueBounds.toDomain(bounds, key.type()))
                                .orElse(Domain.all(key.type()))))
                .map(choice -> new Choice(
                        choice.segment(),
                        choice.cuboid(),
                        requireNonNull(rewritten.get(choice.reading())),
                        choice.rowsRead()))
                .toList();
        return new Match(
                match.rollup(),
                choices,
                match.skipped(),
                concat(
                        match.edges(),
                        division.edges().isEmpty()
                                ? List.of()
                                : List.of(new Edges(
                                        bucketing.column(),
                                        division.edgeValues(),
                                        BucketDivision.rows(division.edges())))),
                concat(match.buckets(), List.of(describe(bucketing, key.type(), division))));
    }

    private static BucketValues compute(String relation, Field key, List<Bucket> buckets, Map<Field, TimeTerm> values) {
        List<Bucket> dated =
                buckets.stream().filter(bucket -> bucket.key() != null).toList();
        Map<String, Block> columns = new HashMap<>();
        values.forEach((column, term) -> {
            BlockBuilder results = column.type().createBlockBuilder(null, dated.size() + 1);
            dated.forEach(bucket -> writeNativeValue(column.type(), results, term.at(bucket.min())));
            writeNativeValue(column.type(), results, dated.size() < buckets.size() ? term.at(null) : null);
            columns.put(column.name(), results.build());
        });
        BlockBuilder keys = key.type().createBlockBuilder(null, dated.size());
        dated.forEach(bucket -> writeNativeValue(key.type(), keys, bucket.key()));
        return new BucketValues(relation, key, keys.build(), columns);
    }

    private static String describe(Bucketing bucketing, Type keyType, BucketDivision division) {
        Function<Bucket, String> key =
                bucket -> Literal.of(keyType, bucket.key()).toString();
        List<Bucket> alike = division.alike();
        List<Bucket> edges = division.edges();
        return "%d of %s from the cube".formatted(alike.size(), bucketing.name())
                + (alike.isEmpty()
                        ? ""
                        : " (%s to %s)".formatted(key.apply(alike.getFirst()), key.apply(alike.getLast())))
                + (edges.isEmpty()
                        ? ""
                        : " and %d from the source (%s%s)"
                                .formatted(
                                        edges.size(),
                                        edges.stream()
                                                .limit(LISTED_RANGES)
                                                .map(key)
                                                .collect(joining(", ")),
                                        edges.size() > LISTED_RANGES ? ", ..." : ""));
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
