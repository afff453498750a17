package io.trinokylin.planner;

import static io.trino.spi.type.DateType.DATE;

import io.trino.metadata.GlobalFunctionCatalog;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TimeWithTimeZoneType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.sql.ir.Booleans;
import io.trino.sql.ir.Call;
import io.trino.sql.ir.Cast;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.ExpressionSymbolInliner;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Facts about Trino's expressions. */
final class Expressions {
    /** Trino does not say that these never fail. With a unit that they take, they work on every time. */
    private static final Set<String> CALENDAR = Set.of(
            "date_trunc", "date", "year", "quarter", "month", "week", "day", "hour", "day_of_week", "day_of_year");

    private Expressions() {}

    static List<Expression> conjuncts(Collection<Expression> predicates) {
        return predicates.stream()
                .flatMap(predicate -> IrUtils.extractConjuncts(predicate).stream())
                .filter(term -> !term.equals(Booleans.TRUE))
                .toList();
    }

    static boolean readsOnly(Expression expression, Set<Symbol> symbols) {
        return symbols.containsAll(SymbolsExtractor.extractUnique(expression));
    }

    static boolean readsAny(Expression expression, Set<Symbol> symbols) {
        return !Collections.disjoint(symbols, SymbolsExtractor.extractUnique(expression));
    }

    /** Returns an expression's value on the row that an outer join makes up, in which every column is NULL. */
    static Expression onNullRow(Planning planning, Expression expression) {
        if (expression instanceof Reference) {
            return IrExpressions.constantNull(expression.type());
        }
        return planning.simplify(
                ExpressionSymbolInliner.inlineSymbols(symbol -> IrExpressions.constantNull(symbol.type()), expression));
    }

    static boolean isNullOnNullRow(Planning planning, Expression expression) {
        return IrExpressions.isConstantNull(onNullRow(planning, expression));
    }

    static boolean mayFail(Planning planning, Expression expression) {
        if (expression instanceof Call call
                && GlobalFunctionCatalog.isBuiltinFunctionName(call.function().name())
                && CALENDAR.contains(call.function().name().functionName())
                && isTime(call.arguments().getLast().type())
                && call.arguments().stream().limit(call.arguments().size() - 1).allMatch(Constant.class::isInstance)) {
            return mayFail(planning, call.arguments().getLast());
        }
        if (expression instanceof Cast cast
                && cast.type().equals(DATE)
                && isTime(cast.expression().type())) {
            return mayFail(planning, cast.expression());
        }
        return IrExpressions.mayFail(planning.context(), expression);
    }

    private static boolean isTime(Type type) {
        return type.equals(DATE) || type instanceof TimestampType || type instanceof TimestampWithTimeZoneType;
    }

    /** Returns whether a type has values that are equal, and that an expression can tell apart. */
    static boolean differWhenEqual(Type type) {
        return TypeUtils.typeHasNaN(type)
                || type instanceof TimestampWithTimeZoneType
                || type instanceof TimeWithTimeZoneType
                || type instanceof MapType
                || type.getTypeParameters().stream().anyMatch(Expressions::differWhenEqual);
    }
}
