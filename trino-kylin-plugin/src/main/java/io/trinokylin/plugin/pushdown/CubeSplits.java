package io.trinokylin.plugin.pushdown;

import static java.util.stream.Collectors.toCollection;

import com.google.inject.Inject;
import io.trino.spi.NodeManager;
import io.trino.spi.type.VarcharType;
import io.trinokylin.plugin.base.KylinConfig;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.match.Choice;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.read.CubeSplit;
import io.trinokylin.plugin.vector.Comparisons;
import io.trinokylin.store.model.Join;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Cuts a roll-up into splits: one if it is small, and otherwise as many as the cluster can run at once. */
public final class CubeSplits {
    private final NodeManager nodes;
    private final long rowsPerSplit;

    @Inject
    public CubeSplits(NodeManager nodes, KylinConfig config) {
        this.nodes = nodes;
        this.rowsPerSplit = config.getRowsPerSplit();
    }

    public List<CubeSplit> split(CubeHandle handle) {
        CubeAnswer answer = handle.answer();

        int shares = shares(answer);
        boolean byRowGroup =
                shares > 1 && (answer.rollup().shape().kind() == ResultShape.Kind.ROWS || needsNoMerge(answer));
        List<CubeSplit.Part> parts = answer.parts();
        return IntStream.range(0, shares)
                .mapToObj(share -> new CubeSplit(answer.rollup(), parts, handle.topN(), share, shares, byRowGroup))
                .toList();
    }

    boolean isSingleSplit(CubeHandle handle) {
        return shares(handle.answer()) == 1;
    }

    /** Whether this is one depends on the answer alone, since a plan may rely on that. */
    private int shares(CubeAnswer answer) {
        double wanted = Math.ceil(answer.rowsRead() / (double) rowsPerSplit);
        if (wanted <= 1 || answer.rollup().keyTypes().isEmpty()) {
            return 1;
        }
        return (int) Math.min(
                wanted,
                Math.max(2, nodes.getWorkerNodes().size() * Runtime.getRuntime().availableProcessors()));
    }

    private static boolean needsNoMerge(CubeAnswer answer) {
        Choice choice = answer.choices().getFirst();
        Set<String> keys = choice
                .reading()
                .values()
                .subList(0, answer.rollup().keyTypes().size())
                .stream()
                .filter(key -> key instanceof Expr.Field field
                        && field.inFiles()
                        && (Comparisons.sortsAsLong(key.type()) || key.type() instanceof VarcharType))
                .map(key -> ((Expr.Field) key).name())
                .collect(toCollection(HashSet::new));
        answer.cube().model().joins(Join::precomputed).stream()
                .filter(join -> !choice.segment().hasOrphans(join))
                .forEach(join -> keys.add(join.matched().id()));
        return answer.choices().size() == 1
                && choice.cuboid().files().size() == 1
                && keys.containsAll(choice.cuboid().dimensions());
    }
}
