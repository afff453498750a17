package io.trinokylin.plugin.match;

import io.trinokylin.plugin.read.Reading;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.StoredTable;

/** The cuboid that answers for one segment, and how. */
public record Choice(Segment segment, StoredTable cuboid, Reading reading, double rowsRead) {}
