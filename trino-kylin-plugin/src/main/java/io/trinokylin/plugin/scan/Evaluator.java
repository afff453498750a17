package io.trinokylin.plugin.scan;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.NullableValue;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Apply;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Exprs;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Computes expressions and applies conditions for one page source. Not thread-safe. */
public final class Evaluator implements AutoCloseable {
    /** An expression's remembered results are dropped once they take more than this. */
    private static final long MOST_MEMO_BYTES = 16 << 20;

    /** Creates evaluators. */
    public static final class Factory {
        private final ConnectorExpressionEvaluator expressions;
        private final BlocksHashFactory hashes;
        private final CuboidReader reader;
        private final Storage.Factory storages;

        @Inject
        public Factory(
                ConnectorExpressionEvaluator expressions,
                BlocksHashFactory hashes,
                CuboidReader reader,
                Storage.Factory storages) {
            this.expressions = expressions;
            this.hashes = hashes;
            this.reader = reader;
            this.storages = storages;
        }

        public Evaluator create(ConnectorSession session) {
            return new Evaluator(new Interpreter(expressions, session), hashes, snapshots(session));
        }

        /**
         * Returns a function that gives an expression of one column for a value of that column, or nothing if it fails.
         */
        public Function<NullableValue, Optional<NullableValue>> interpreter(ConnectorSession session, Expr expression) {
            Interpreter.Prepared prepared = new Interpreter(expressions, session).prepare(expression);
            List<Field> columns = expression.fields().distinct().toList();
            return value -> prepared.apply(Maps.toMap(columns, _ -> value));
        }

        public SnapshotColumns snapshots(ConnectorSession session) {
            return new SnapshotColumns(reader, storages.open(session));
        }
    }

    private final Interpreter interpreter;
    private final BlocksHashFactory hashes;
    private final SnapshotColumns snapshots;
    private final Map<Expr, ExpressionCache> caches = new HashMap<>();
    private final Map<Condition, DomainFilter> filters = new HashMap<>();
    private final Map<Field, Block> lookupColumns = new HashMap<>();
    private final Map<String, KeyIndex> indexes = new HashMap<>();
    private final Map<BucketValues, KeyIndex> bucketIndexes = new HashMap<>();
    private Map<String, LookupJoin> joins = Map.of();
    private Map<String, BucketValues> buckets = Map.of();

    private Evaluator(Interpreter interpreter, BlocksHashFactory hashes, SnapshotColumns snapshots) {
        this.interpreter = interpreter;
        this.hashes = hashes;
        this.snapshots = snapshots;
    }

    /** Sets the lookups that the following batches are joined with. */
    public void join(List<LookupJoin> lookups) {
        if (!lookups.equals(List.copyOf(joins.values()))) {
            joins = Maps.uniqueIndex(lookups, LookupJoin::relation);
            close();
        }
    }

    /** Sets the time buckets that the following batches are in. */
    public void useBuckets(List<BucketValues> values) {
        buckets = Maps.uniqueIndex(values, BucketValues::relation);
    }

    private Block inBucket(Rows rows, Field field) {
        BucketValues values = requireNonNull(buckets.get(field.relation()));
        KeyIndex index = bucketIndexes.computeIfAbsent(
                values,
                _ -> new KeyIndex(
                        List.of(new Vector(values.key().type(), values.keys())),
                        values.keys().getPositionCount()));
        return Blocks.gather(
                requireNonNull(values.columns().get(field.name())),
                rows.matches(field.relation(), () -> index.find(List.of(evaluate(rows, values.key())))));
    }

    public Vector evaluate(Rows rows, Expr expression) {
        return rows.column(expression, () -> switch (expression) {
            case Field field when buckets.containsKey(field.relation()) -> inBucket(rows, field);
            case Field field -> joins.containsKey(field.relation()) ? lookUp(rows, field) : rows.fetch(field);
            case Expr.Literal literal ->
                RunLengthEncodedBlock.create(literal.value().asBlock(), rows.count());
            case Apply apply
            when Arithmetic.supports(apply) ->
                Arithmetic.apply(
                        apply,
                        apply.arguments().stream()
                                .map(argument -> evaluate(rows, argument))
                                .toList());
            case Apply apply ->
                interpret(rows, apply, _ -> {
                    throw failure();
                });
        });
    }

    /**
     * Keeps the rows that meet all the conditions. A condition may guard another, and Trino promises no order among
     * them, so one that fails is an error only for a row that no other condition rejects.
     */
    public void filter(Rows rows, List<Condition> conditions) {
        List<Apply> failing = new ArrayList<>();
        for (Condition condition : conditions) {
            if (rows.count() == 0) {
                return;
            }
            DomainFilter filter = filters.computeIfAbsent(condition, _ -> new DomainFilter(condition.domain()));
            if (Exprs.unwiden(condition.expression()) instanceof Apply
                    && condition.expression() instanceof Apply apply) {
                BitSet undecided = new BitSet();
                int[] passing = filter.select(new Vector(apply.type(), interpret(rows, apply, undecided::or)));
                if (!undecided.isEmpty()) {
                    failing.add(apply);
                    Arrays.stream(passing).forEach(undecided::set);
                    passing = undecided.stream().toArray();
                }
                rows.keep(passing);
            } else {
                rows.keep(filter.select(evaluate(rows, condition.expression())));
            }
        }
        for (Apply apply : failing) {
            interpret(rows, apply, _ -> {
                throw failure();
            });
        }
    }

    /** Returns the rows for which a predicate is true. */
    public int[] where(Rows rows, Expr predicate) {
        return filters.computeIfAbsent(Condition.isTrue(predicate), condition -> new DomainFilter(condition.domain()))
                .select(evaluate(rows, predicate));
    }

    private Block interpret(Rows rows, Apply apply, Consumer<BitSet> onFailure) {
        ExpressionCache cache = caches.compute(
                apply,
                (_, known) -> known != null && known.retainedBytes() < MOST_MEMO_BYTES
                        ? known
                        : new ExpressionCache(apply, interpreter.prepare(apply), hashes));
        int[] positions =
                cache.evaluate(rows.count(), field -> evaluate(rows, field).block());
        BitSet failed = cache.failed(positions);
        if (!failed.isEmpty()) {
            onFailure.accept(failed);
        }
        return DictionaryBlock.create(positions.length, cache.results(), positions);
    }

    /**
     * Trino's evaluator does not say what went wrong. A dry run meets this while the query is planned, and leaves it to
     * the source.
     */
    private static TrinoException failure() {
        return new TrinoException(
                INVALID_FUNCTION_ARGUMENT,
                "An expression fails for some rows. Run the query with cube_usage = 'off' to see the value and the cause");
    }

    private Block lookUp(Rows rows, Field field) {
        LookupJoin join = requireNonNull(joins.get(field.relation()));
        KeyIndex index = indexes.computeIfAbsent(
                join.relation(),
                _ -> snapshots.index(
                        join.files(),
                        join.primaryKey().stream().map(join::stored).toList()));
        int[] matches = rows.matches(
                join.relation(),
                () -> index.find(join.foreignKey().stream()
                        .map(key -> evaluate(rows, key))
                        .toList()));
        return field.equals(LookupJoin.matched(join.relation()))
                ? matched(matches, index.missing())
                : Blocks.gather(snapshotColumn(join, field), matches);
    }

    /** Returns whether each position is that of a row of a snapshot. */
    public static Block matched(int[] positions, int missing) {
        int[] ids = new int[positions.length];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = positions[row] == missing ? 0 : 1;
        }
        return DictionaryBlock.create(ids.length, Vector.toBlock(BOOLEAN, new long[] {0, 1}, null), ids);
    }

    /** Returns a column of all of a snapshot's rows, followed by the NULL that unmatched rows get. */
    public Block snapshotColumn(LookupJoin join, Field column) {
        return lookupColumns.computeIfAbsent(column, _ -> snapshots.column(join.files(), join.stored(column)));
    }

    /** Lets go of the snapshots. */
    @Override
    public void close() {
        lookupColumns.clear();
        indexes.clear();
        snapshots.close();
    }

    public long retainedBytes() {
        return snapshots.retainedBytes()
                + bucketIndexes.values().stream()
                        .mapToLong(KeyIndex::retainedBytes)
                        .sum()
                + caches.values().stream()
                        .mapToLong(ExpressionCache::retainedBytes)
                        .sum();
    }
}
