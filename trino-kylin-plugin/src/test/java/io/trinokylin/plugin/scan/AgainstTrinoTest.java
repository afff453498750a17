package io.trinokylin.plugin.scan;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.Offers;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Our own arithmetic and filters give what Trino's do. */
class AgainstTrinoTest {
    private static final Interpreter TRINO = new Interpreter(
            Offers.TRINO.getExpressionEvaluator(),
            Offers.TRINO.getDefaultSession().toConnectorSession());
    private static final Map<String, Expr> EXPRESSIONS = Maps.toMap(
            List.of(
                    "qty + qty",
                    "qty * qty",
                    "secs - store_id",
                    "secs * qty",
                    "price * price",
                    "price - qty",
                    "weight * secs",
                    "CAST(secs AS decimal(19, 1))",
                    "CAST(qty AS double)"),
            sql -> Offers.of("SELECT max(%s) FROM sales".formatted(sql))
                    .aggregation()
                    .aggregates()
                    .getFirst()
                    .arguments()
                    .getFirst());

    private static NullableValue value(Type type, long number) {
        if (type.equals(DOUBLE)) {
            return NullableValue.of(type, Double.longBitsToDouble(number));
        }
        return number % 11 == 5
                ? NullableValue.asNull(type)
                : NullableValue.of(
                        type,
                        type.equals(BIGINT) ? number : type.equals(INTEGER) ? (int) number : number % 1_000_000_000);
    }

    private static Vector ours(Expr expression, Map<Expr.Field, NullableValue> row) {
        return new Vector(
                expression.type(),
                expression instanceof Expr.Apply apply
                        ? Arithmetic.apply(
                                apply,
                                apply.arguments().stream()
                                        .map(argument -> ours(argument, row))
                                        .toList())
                        : row.get(expression).asBlock());
    }

    @Property(tries = 300, seed = "1")
    void arithmetic(@ForAll long first, @ForAll long second) {
        EXPRESSIONS.forEach((sql, expression) -> {
            List<Expr.Field> fields = expression.fields().distinct().toList();
            Map<Expr.Field, NullableValue> row =
                    Maps.toMap(fields, field -> value(field.type(), fields.indexOf(field) == 0 ? first : second));
            Optional<NullableValue> expected = TRINO.prepare(expression).apply(row);
            assertThat(Arithmetic.supports(expression)).as(sql).isTrue();
            if (expected.isEmpty()) {
                assertThatThrownBy(() -> ours(expression, row)).as(sql).hasMessageContaining("overflow");
            } else {
                assertThat(readNativeValue(
                                expression.type(), ours(expression, row).block(), 0))
                        .as(sql)
                        .isEqualTo(expected.get().getValue());
            }
        });
    }

    @Property(tries = 300, seed = "1")
    void filters(
            @ForAll @net.jqwik.api.constraints.Size(min = 1, max = 6) List<Long> bounds,
            @ForAll boolean complement,
            @ForAll boolean nulls) {
        ValueSet values = ValueSet.copyOfRanges(
                BIGINT,
                Lists.partition(bounds.stream().sorted().distinct().toList(), 2).stream()
                        .map(pair -> pair.size() == 1
                                ? Range.equal(BIGINT, pair.getFirst())
                                : Range.range(BIGINT, pair.getFirst(), nulls, pair.getLast(), complement))
                        .toList());
        Domain domain = Domain.create(complement ? values.complement() : values, nulls);
        long[] rows = bounds.stream()
                .flatMapToLong(bound -> LongStream.of(bound - 1, bound, bound + 1))
                .toArray();
        boolean[] missing = new boolean[rows.length];
        missing[0] = true;
        assertThat(new DomainFilter(domain).select(new Vector(BIGINT, Vector.toBlock(BIGINT, rows, null))))
                .containsExactly(IntStream.range(0, rows.length)
                        .filter(row -> domain.includesNullableValue(rows[row]))
                        .toArray());
        assertThat(new DomainFilter(domain).select(new Vector(BIGINT, Vector.toBlock(BIGINT, rows, missing))))
                .containsExactly(IntStream.range(0, rows.length)
                        .filter(row -> domain.includesNullableValue(row == 0 ? null : rows[row]))
                        .toArray());
    }
}
