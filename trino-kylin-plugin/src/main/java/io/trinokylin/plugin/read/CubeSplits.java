package io.trinokylin.plugin.read;

import static java.util.stream.Collectors.toCollection;

import com.google.inject.Inject;
import io.trino.spi.NodeManager;
import io.trino.spi.type.VarcharType;
import io.trinokylin.plugin.KylinConfig;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.match.Choice;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.rollup.Comparisons;
import io.trinokylin.store.segment.DataFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Map<CubeSplit.Reading, List<DataFile>> files = new LinkedHashMap<>();
        answer.choices()
                .forEach(choice -> files.computeIfAbsent(choice.reading(), _ -> new ArrayList<>())
                        .addAll(choice.cuboid().files()));
        List<CubeSplit.Part> parts = files.entrySet().stream()
                .map(entry -> new CubeSplit.Part(entry.getKey(), entry.getValue()))
                .toList();
        int shares = shares(answer);
        boolean byRowGroup = shares > 1 && needsNoMerge(answer);
        return IntStream.range(0, shares)
                .mapToObj(share -> new CubeSplit(answer.rollup(), parts, handle.topN(), share, shares, byRowGroup))
                .toList();
    }

    private int shares(CubeAnswer answer) {
        double wanted = Math.ceil(answer.rowsRead() / (double) rowsPerSplit);
        if (wanted <= 1 || answer.rollup().keyTypes().isEmpty()) {
            return 1;
        }
        return (int) Math.min(
                wanted,
                Math.max(1, nodes.getWorkerNodes().size())
                        * Runtime.getRuntime().availableProcessors());
    }

    private static boolean needsNoMerge(CubeAnswer answer) {
        Choice choice = answer.choices().getFirst();
        Set<String> keys = choice
                .reading()
                .values()
                .subList(0, answer.rollup().keyTypes().size())
                .stream()
                .filter(key -> key instanceof Expr.Field field
                        && field.relation().isEmpty()
                        && (Comparisons.sortsAsLong(key.type()) || key.type() instanceof VarcharType))
                .map(key -> ((Expr.Field) key).name())
                .collect(toCollection(HashSet::new));
        answer.cube().model().joins().stream()
                .filter(join -> !choice.segment().hasOrphans(join))
                .forEach(join -> keys.add(join.matched().id()));
        return answer.choices().size() == 1
                && choice.cuboid().files().size() == 1
                && keys.containsAll(choice.cuboid().dimensions());
    }
}
