package io.trinokylin.plugin.read;

import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.StoredState;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * How cuboid rows become a query's groups.
 *
 * @param slots the states that each group has, with their kinds and argument types
 * @param sourceList for a top-N, the list of the rows that the cube lacks, in Base64
 */
public record Rollup(
        List<Type> keyTypes,
        List<StoredState> slots,
        List<Result> results,
        ResultShape shape,
        Optional<String> sourceList) {

    public Rollup(List<Type> keyTypes, List<StoredState> slots, List<Result> results, ResultShape shape) {
        this(keyTypes, slots, results, shape, Optional.empty());
    }

    public Rollup withSourceList(Slice list) {
        return new Rollup(
                keyTypes, slots, results, shape, Optional.of(Base64.getEncoder().encodeToString(list.getBytes())));
    }

    Optional<Vector> sourceState() {
        return sourceList.map(text -> new Vector(
                VARBINARY,
                writeNativeValue(
                        VARBINARY, Slices.wrappedBuffer(Base64.getDecoder().decode(text)))));
    }
    /** An aggregate, the positions of the slots that it is computed from, and the fractions of a percentile. */
    public record Result(MeasureFunction function, Type type, List<Integer> slots, List<Double> fractions) {}
}
