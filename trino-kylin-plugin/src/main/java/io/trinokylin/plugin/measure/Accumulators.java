package io.trinokylin.plugin.measure;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import com.google.inject.Inject;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeId;
import io.trino.spi.type.TypeManager;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.vector.Comparisons;
import io.trinokylin.store.model.StoredState;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Creates the accumulator for each kind of state. */
public final class Accumulators {
    private final TypeManager types;

    private final BlocksHashFactory hashes;

    @Inject
    public Accumulators(TypeManager types, BlocksHashFactory hashes) {
        this.types = types;
        this.hashes = hashes;
    }

    public Accumulator create(StoredState state) {
        return switch (state.kind()) {
            case COUNT -> new CountAccumulator();
            case SUM -> sum(argumentType(state));
            case MIN -> extreme(argumentType(state), false);
            case MAX -> extreme(argumentType(state), true);
            case MOMENTS -> new MomentsAccumulator();
            case BITMAP -> new BitmapAccumulator(hashes);
            case HLL -> new HllAccumulator(state.size(), types.getTypeOperators());
            case DIGEST, QUANTILES -> new DigestAccumulator();
            case TOP ->
                new TopAccumulator(
                        state.size(),
                        argumentType(state),
                        types.getType(TypeId.of(state.arguments().getLast().type())),
                        hashes);
        };
    }

    /** Returns the columns in which files hold a state. */
    public List<Expr.Field> columns(StoredState state) {
        List<Type> stateTypes = create(state).stateTypes();
        return IntStream.range(0, stateTypes.size())
                .mapToObj(index ->
                        Expr.Field.stored(index == 0 ? state.id() : state.id() + "_" + index, stateTypes.get(index)))
                .toList();
    }

    public Type argumentType(StoredState state) {
        return types.getType(TypeId.of(state.arguments().getFirst().type()));
    }

    private static Accumulator sum(Type type) {
        return TypeUtils.typeHasNaN(type)
                ? new FloatSumAccumulator()
                : new ExactSumAccumulator(type.getJavaType() == Int128.class);
    }

    private Accumulator extreme(Type type, boolean greatest) {
        if (Comparisons.sortsAsLong(type) || type.equals(BOOLEAN)) {
            return new FoldAccumulator(type, greatest ? Math::max : Math::min);
        }
        return new ExtremeAccumulator(types.getTypeOperators(), type, greatest);
    }

    /** Returns which of the groups have had no value, or null if all have had one. */
    static boolean @Nullable [] unseen(int groups, IntPredicate seen) {
        boolean[] nulls = null;
        for (int index = 0; index < groups; index++) {
            if (!seen.test(index)) {
                nulls = nulls == null ? new boolean[groups] : nulls;
                nulls[index] = true;
            }
        }
        return nulls;
    }
}
