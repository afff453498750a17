package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import io.trino.testing.MaterializedResult;
import io.trino.testing.PlanTester;
import io.trinokylin.plugin.Offers;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.StoredColumn;
import io.trinokylin.store.model.StoredState;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** States that are built in two halves and merged give what Trino's own aggregates do. */
class ResultsTest {
    private static final Accumulators FACTORY = new Accumulators(Offers.TYPES, null);

    @Property(tries = 12, seed = "1")
    void likeTrino(
            @ForAll @net.jqwik.api.constraints.Size(min = 2, max = 9) List<Integer> numbers, @ForAll boolean decimal) {
        Type type = decimal ? DecimalType.createDecimalType(12, 2) : BIGINT;
        List<MeasureFunction> functions = List.of(
                MeasureFunction.SUM,
                MeasureFunction.AVG,
                MeasureFunction.MIN,
                MeasureFunction.MAX,
                MeasureFunction.COUNT,
                MeasureFunction.VAR_SAMP,
                MeasureFunction.STDDEV_POP);
        String sql = "SELECT %s FROM (VALUES NULL, %s) t(v)"
                .formatted(
                        functions.stream().map(function -> function + "(v)").collect(joining(", ")),
                        numbers.stream()
                                .map(number -> "CAST('%s' AS %s)"
                                        .formatted(
                                                BigDecimal.valueOf(number, decimal ? 2 : 0)
                                                        .toPlainString(),
                                                type))
                                .collect(joining(", ")));
        MaterializedResult trino = Offers.TRINO.executePlan(
                session -> Offers.TRINO.createPlan(session, sql), new PlanTester.MaterializedResultOutput());
        for (MeasureFunction function : functions) {
            List<Accumulator> states = function.kinds().stream()
                    .map(kind -> merged(
                            new StoredState(
                                    "",
                                    kind,
                                    List.of(new StoredColumn(
                                            "", type.getTypeId().getId())),
                                    0),
                            type,
                            numbers))
                    .toList();
            Type resultType = trino.getTypes().get(functions.indexOf(function));
            BigDecimal ours = new BigDecimal(resultType
                    .getObjectValue(Results.of(function, resultType, List.of(), states, new int[1]), 0)
                    .toString());
            BigDecimal theirs = new BigDecimal(trino.getMaterializedRows()
                    .getFirst()
                    .getField(functions.indexOf(function))
                    .toString());
            assertThat(ours.subtract(theirs).abs())
                    .as("%s of %s", function, numbers)
                    .isLessThanOrEqualTo(
                            resultType.equals(DOUBLE) ? theirs.abs().scaleByPowerOfTen(-9) : BigDecimal.ZERO);
        }
    }

    private static Accumulator merged(StoredState state, Type type, List<Integer> numbers) {
        Accumulator whole = FACTORY.create(state);
        whole.grow(1);
        for (List<Integer> half : Lists.partition(numbers, (numbers.size() + 1) / 2)) {
            Accumulator part = FACTORY.create(state);
            part.grow(1);
            boolean[] nulls = new boolean[half.size() + 1];
            nulls[half.size()] = true;
            part.add(
                    new int[nulls.length],
                    List.of(new Vector(
                            type,
                            Vector.toBlock(
                                    type,
                                    Arrays.copyOf(
                                            half.stream()
                                                    .mapToLong(number -> number)
                                                    .toArray(),
                                            nulls.length),
                                    nulls))));
            whole.merge(new int[1], part.state(new int[1]));
        }
        return whole;
    }
}
