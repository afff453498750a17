package io.trinokylin.plugin.pushdown;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trinokylin.plugin.base.ScanWrapper;
import io.trinokylin.store.task.Task;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A scan of the source that is pinned to some of its files. Only the coordinator knows which, since workers get their
 * splits.
 */
public final class RemainderHandle implements ScanWrapper {
    private final ConnectorTableHandle scan;
    private final Task.@Nullable Pin files;

    @JsonCreator
    public RemainderHandle(@JsonProperty("scan") ConnectorTableHandle scan) {
        this(scan, null);
    }

    RemainderHandle(ConnectorTableHandle scan, Task.@Nullable Pin files) {
        this.scan = scan;
        this.files = files;
    }

    @JsonProperty
    @Override
    public ConnectorTableHandle scan() {
        return scan;
    }

    public Task.Pin files() {
        return requireNonNull(files, "Only the coordinator has the files");
    }

    ConnectorTableHandle withScan(ConnectorTableHandle other) {
        return new RemainderHandle(other, files);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RemainderHandle handle
                && scan.equals(handle.scan)
                && Objects.equals(files, handle.files);
    }

    @Override
    public int hashCode() {
        return scan.hashCode();
    }

    @Override
    public String toString() {
        return scan + (files == null ? "" : " remainder=" + files.versions().size() + " files");
    }
}
