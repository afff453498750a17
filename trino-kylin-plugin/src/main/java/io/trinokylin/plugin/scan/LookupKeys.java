package io.trinokylin.plugin.scan;

import static io.trino.spi.type.TypeUtils.readNativeValue;

import com.google.inject.Inject;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.vector.Types;
import io.trinokylin.store.segment.DataFile;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the keys of a snapshot's rows that meet some conditions. */
public final class LookupKeys {
    private static final int MAX_ROWS = 100_000;
    private static final long MAX_BYTES = 16 << 20;

    private final Evaluator.Factory evaluators;

    @Inject
    public LookupKeys(Evaluator.Factory evaluators) {
        this.evaluators = evaluators;
    }

    /** Returns a domain that holds every foreign key that can match. It holds all keys if the lookup is large. */
    public Domain matching(ConnectorSession session, LookupJoin join, List<Condition> conditions) {
        Expr.Field key = join.primaryKey().getFirst();
        Type type = join.foreignKey().getFirst().type();
        long count = join.files().stream().mapToLong(DataFile::rows).sum();
        if (count > MAX_ROWS
                || !Types.widens(key.type(), type)
                || evaluators
                                .snapshots(session)
                                .estimate(List.of(join), conditions.stream().map(Condition::expression))
                        > MAX_BYTES) {
            return Domain.all(type);
        }
        try (Evaluator evaluator = evaluators.create(session)) {
            Rows rows = new Rows(
                    (int) count,
                    column -> evaluator.snapshotColumn(join, column).getRegion(0, (int) count));
            evaluator.filter(rows, conditions);
            Block keys = evaluator.evaluate(rows, key).block();
            return Domain.create(
                    ValueSet.copyOf(
                            type,
                            IntStream.range(0, rows.count())
                                    .filter(row -> !keys.isNull(row))
                                    .mapToObj(row -> readNativeValue(key.type(), keys, row))
                                    .toList()),
                    false);
        }
    }
}
