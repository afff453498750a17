package io.trinokylin.plugin.scan;

import io.trino.spi.block.Block;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.vector.Blocks;
import io.trinokylin.plugin.vector.Vector;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One batch. Columns are fetched when first asked for, and hold only the rows that filters have kept. */
public final class Rows {
    private final Function<Field, Block> source;
    private final Map<Expr, Vector> columns = new HashMap<>();
    private final Map<String, int[]> matches = new HashMap<>();
    private int @Nullable [] kept;
    private int count;

    public Rows(int count, Function<Field, Block> source) {
        this.count = count;
        this.source = source;
    }

    public int count() {
        return count;
    }

    Block fetch(Field field) {
        return kept == null ? source.apply(field) : Blocks.gather(source.apply(field), kept);
    }

    /** Returns an expression's values, and computes them only the first time. */
    Vector column(Expr expression, Supplier<Block> compute) {
        Vector known = columns.get(expression);
        if (known == null) {
            known = new Vector(expression.type(), compute.get());
            columns.put(expression, known);
        }
        return known;
    }

    /** Returns each row's position in a lookup, and finds them only the first time. */
    int[] matches(String relation, Supplier<int[]> find) {
        int[] known = matches.get(relation);
        if (known == null) {
            known = find.get();
            matches.put(relation, known);
        }
        return known;
    }

    /** Keeps the given rows, which are in ascending order. */
    public void keep(int[] rows) {
        if (rows.length < count) {
            kept = kept == null ? rows : Blocks.gather(kept, rows);
            count = rows.length;
            columns.clear();
            matches.replaceAll((_, positions) -> Blocks.gather(positions, rows));
        }
    }

    /** Returns a batch of some of the kept rows, and leaves this one as it is. */
    public Rows subset(int[] rows) {
        Rows subset = new Rows(count, this::fetch);
        subset.matches.putAll(matches);
        subset.keep(rows);
        return subset;
    }
}
