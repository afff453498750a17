package io.trinokylin.builder.source;

import static java.util.Objects.requireNonNull;

import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.TimeSpan;
import io.trinokylin.store.time.TimeRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A model's tables at one moment.
 *
 * @param spans by version of the fact table's files
 * @param lookups by join id
 * @param unlisted partitions of the fact table whose files are unknown. A segment keeps what it holds of them
 * @param errors by partition, why those among them that the request is about cannot be read
 */
public record SourceState(
        Table fact,
        Map<String, TimeSpan> spans,
        Map<String, Table> lookups,
        Set<String> unlisted,
        Map<String, String> errors) {
    /** A table and its files. */
    public record Table(TableInfo info, List<ListedFile> files, String version) {
        public Table(TableInfo info, List<ListedFile> files) {
            this(
                    info,
                    files,
                    LookupVersion.versionOf(
                            files.stream().map(ListedFile::version).toList()));
        }
    }

    public TimeSpan span(ListedFile file) {
        return requireNonNull(spans.get(file.version()));
    }

    public Table lookup(Join join) {
        return requireNonNull(lookups.get(join.id()));
    }

    /** Returns the files that may have rows in a range or, given none, undated rows. */
    public List<ListedFile> files(Optional<TimeRange> range) {
        return fact.files().stream().filter(file -> span(file).touches(range)).toList();
    }

    /** Returns the smallest range that holds all the dated rows that lie within another. */
    public Optional<TimeRange> available(TimeRange within) {
        return spans.values().stream()
                .flatMap(span -> span.dated().flatMap(within::intersect).stream())
                .reduce(TimeRange::span);
    }
}
