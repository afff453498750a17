package io.trinokylin.plugin.build;

import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;

import com.google.inject.Inject;
import com.google.inject.Provider;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.procedure.Procedure;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.plugin.base.Procedures;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.store.task.Task;
import java.io.IOException;
import java.util.List;

/** Deletes the directories that a task names. */
public final class GarbageProcedure implements Provider<Procedure> {
    private final BuildTables builds;
    private final Storage.Factory storages;

    @Inject
    public GarbageProcedure(BuildTables builds, Storage.Factory storages) {
        this.builds = builds;
        this.storages = storages;
    }

    @Override
    public Procedure get() {
        return Procedures.of(Task.SCHEMA, Task.DELETE, List.of(), this, "delete");
    }

    public void delete(ConnectorSession session) {
        try (ThreadContextClassLoader _ =
                new ThreadContextClassLoader(getClass().getClassLoader())) {
            Task task = builds.task(session)
                    .orElseThrow(
                            () -> new TrinoException(PERMISSION_DENIED, "Only cube-builder gc deletes cuboid files"));
            Storage storage = storages.open(session);
            for (String directory : task.garbage()) {
                storage.fileSystem().deleteDirectory(storage.locate(directory));
            }
        } catch (IOException e) {
            throw new TrinoException(
                    KylinErrorCode.KYLIN_STORAGE_ERROR, "Cannot delete cuboid files: " + e.getMessage(), e);
        }
    }
}
