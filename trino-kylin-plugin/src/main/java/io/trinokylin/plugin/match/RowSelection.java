package io.trinokylin.plugin.match;

import static io.trino.spi.type.DoubleType.DOUBLE;

import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.query.Aggregation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The source rows that pass some tests. A cuboid can apply a test that its dimensions decide as a mask, and a segment's
 * bounds may show that every row passes one. The others are left open, for a measure to account for.
 */
record RowSelection(Routes routes, List<RowTest> tests) {
    /** Each split may double the inputs. */
    private static final int MOST_SPLITS = 6;

    /** Says what to read for the rows of a mask that pass some open tests. */
    interface Reader {
        Inputs of(Optional<Expr> mask, List<RowTest> open);
    }

    static RowSelection of(Routes routes, Optional<Expr> filter) {
        return new RowSelection(
                routes, filter.stream().flatMap(RowSelection::inOrder).toList());
    }

    /** Takes apart what {@link Aggregation.Aggregate#where} has put together. */
    private static Stream<RowTest> inOrder(Expr filter) {
        return filter instanceof Expr.Apply both
                        && both.calls(Exprs.CASE)
                        && both.arguments().size() == 3
                        && both.argument(2).equals(Exprs.FALSE)
                ? both.arguments().stream().limit(2).flatMap(RowSelection::inOrder)
                : Stream.of(RowTest.of(filter));
    }

    RowSelection and(RowTest test) {
        return new RowSelection(
                routes, Stream.concat(tests.stream(), Stream.of(test)).toList());
    }

    /** Returns the selection with other tests in the place of one. */
    RowSelection replace(RowTest test, List<RowTest> others) {
        return new RowSelection(
                routes,
                tests.stream()
                        .flatMap(own -> own.equals(test) ? others.stream() : Stream.of(own))
                        .toList());
    }

    Inputs read(Reader reader) {
        return tests.isEmpty() ? reader.of(Optional.empty(), tests) : available -> read(reader, available, MOST_SPLITS);
    }

    private Optional<List<Inputs.Input>> read(Reader reader, Available available, int splits) {
        List<RowTest> masked = new ArrayList<>();
        List<RowTest> open = new ArrayList<>();
        for (RowTest test : tests) {
            boolean neverNull = test.nullTested()
                    .filter(value ->
                            available.facts().test(segment -> routes.facts().hasNoNull(value, segment)))
                    .isPresent();
            if (neverNull ? test.holds() : open.contains(test.negate())) {
                return Inputs.NOTHING.from(available);
            }
            if (!neverNull && !open.contains(test)) {
                (canMask(test, available) ? masked : open).add(test);
            }
        }
        Inputs inputs = reader.of(RowTest.mask(masked), open);
        Optional<RowTest> compound = open.stream()
                .filter(test -> splits > 0 && !test.split().isEmpty())
                .findFirst();
        return inputs.or(compound.map(test -> split(test, reader, splits - 1)).orElse(Inputs.NONE))
                .from(available);
    }

    /** What a test for NULL lacks is a count, and not a dimension. */
    private boolean canMask(RowTest test, Available available) {
        return available.computable().test(test.predicate())
                && (test.nullTested().isEmpty() || routes.isRouted(test.predicate()));
    }

    /** An operation that is no longer evaluated must be known not to fail. */
    private Inputs split(RowTest test, Reader reader, int splits) {
        Inputs parts = Inputs.all(test.split().stream()
                .<Inputs>map(simpler -> available -> replace(test, simpler).read(reader, available, splits))
                .toList());
        return test.nullTested()
                .flatMap(RowTest::strict)
                .filter(operation -> !operation.type().equals(DOUBLE))
                .map(operation -> parts.where(segment -> routes.facts().fits(operation, segment)))
                .orElse(parts);
    }
}
