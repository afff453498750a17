package io.trinokylin.plugin.buckets;

import io.trinokylin.plugin.expr.Expr;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions of one column as the query's session would. */
public interface Evaluation {
    /** The result of an expression that fails. */
    Object FAILED = new Object();

    /** Gives the Java value of an expression for that of its column, or {@link #FAILED}. */
    interface Prepared {
        @Nullable
        Object at(@Nullable Object column);
    }

    Prepared prepare(Expr expression);
}
