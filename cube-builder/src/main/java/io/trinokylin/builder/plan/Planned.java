package io.trinokylin.builder.plan;

import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.report.Report;
import io.trinokylin.store.time.TimeRange;

/** An action on a cube. */
public record Planned(SavedCube cube, Action action) {
    public static final Report<Planned> LISTING = Report.<Planned>of()
            .text("cube", planned -> planned.cube().name())
            .text("action", planned -> planned.action().verb())
            .optional("from", planned -> planned.action().range().map(range -> TimeRange.format(range.start())))
            .optional("to", planned -> planned.action().range().map(range -> TimeRange.format(range.end())))
            .text("reason", planned -> planned.action().reason());
}
