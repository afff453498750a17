package io.trinokylin.plugin.planning;

import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.trino.spi.connector.ConnectorSession;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.catalog.FileChecks;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.read.CubeSplit;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.ReadCost;
import java.util.List;
import java.util.Optional;

/** Shows that an answer's files can be read, fit in memory, and give its rows without an error. */
public record StorageChecks(CubePageSource.Factory rollups, FileChecks files, DryRun dryRun) {
    /** The coordinator reads top-N lists to prove them, so it reads only a few. */
    private static final int MAX_PROVED_ROWS = 4 * ReadCost.ROW_GROUP_ROWS;

    @Inject
    public StorageChecks {}

    void check(QueryContext context, CubeAnswer answer) throws NoMatch {
        ConnectorSession session = context.session();
        checkReadable(context, answer.files());
        checkSnapshotsFit(rollups.snapshotBytes(session, answer.parts()));
        if (!dryRun.succeeds(session, answer)) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "an expression or a sum may fail on some of its rows. Only the source can tell whether the query uses those");
        }
        if (answer.aggregation().shape().kind() == ResultShape.Kind.TOP && !provesTop(session, answer)) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "its top_n lists do not prove this result. Filter down to one cuboid row, refresh a merged segment, or set approximate_top_n");
        }
    }

    private boolean provesTop(ConnectorSession session, CubeAnswer answer) {
        return (answer.rowsRead() <= MAX_PROVED_ROWS || KylinSessionProperties.approximateTopN(session))
                && rollups.provesTop(
                        session,
                        CubeSplit.whole(answer.rollup(), answer.parts()),
                        answer.aggregation().keys().getFirst().type());
    }

    public void checkReadable(QueryContext context, List<DataFile> wanted) throws NoMatch {
        Optional<String> problem =
                files.problem(rollups.storages().open(context.session()), wanted, context.reportedDirectories());
        if (problem.isPresent()) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "its storage fails: %s. If a file is damaged, cube-builder sync rebuilds it",
                    problem.get());
        }
    }

    /** Fails unless lookups' snapshots of some size may be loaded. */
    public void checkSnapshotsFit(long bytes) throws NoMatch {
        if (bytes > rollups.limits().snapshotBudget()) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "the derived columns take %s, more than a sixth of query.max-memory-per-node. Make them, or a shorter expression of them, dimensions",
                    DataSize.succinctBytes(bytes));
        }
    }
}
