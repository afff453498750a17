package io.trinokylin.plugin.storage;

import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trinokylin.plugin.base.KylinConfig;

/** The storage location, opened as one session's user. */
public record Storage(TrinoFileSystem fileSystem, Location root) {
    /** Opens the storage location for sessions. */
    public static final class Factory {
        private final TrinoFileSystemFactory fileSystems;
        private final Location root;

        @Inject
        public Factory(TrinoFileSystemFactory fileSystems, KylinConfig config) {
            this.fileSystems = fileSystems;
            this.root = Location.of(config.getStorageLocation());
        }

        public Storage open(ConnectorSession session) {
            return new Storage(fileSystems.create(session), root);
        }
    }

    public Location locate(String path) {
        return root.appendPath(path);
    }
}
