package io.trinokylin.store.model;

import io.trinokylin.store.measure.StateKind;
import java.util.List;

/** What it takes to write, read and merge a state, without the SQL that it came from. */
public record StoredState(String id, StateKind kind, List<StoredColumn> arguments, int size) {}
