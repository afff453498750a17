package io.trinokylin.plugin.build;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.SystemTable;
import io.trinokylin.plugin.base.ListedTable;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.task.Task;
import java.util.List;

/** The table {@link Task#INSPECTION}. */
final class Inspection {
    private Inspection() {}

    static SystemTable of(CuboidReader reader, Storage storage, List<DataFile> files) {
        return new ListedTable(
                BuildTables.name(Task.INSPECTION),
                List.of(
                        new ColumnMetadata("path", VARCHAR),
                        new ColumnMetadata("source_rows", BIGINT),
                        new ColumnMetadata("damaged", BOOLEAN)),
                _ -> files.stream().map(file -> inspect(reader, storage, file)).toList());
    }

    private static List<Object> inspect(CuboidReader reader, Storage storage, DataFile file) {
        try {
            reader.verify(storage, file);
        } catch (TrinoException e) {
            if (!CuboidReader.isDamage(e)) {
                throw e;
            }
            return List.of(file.path(), 0L, true);
        }
        return List.of(file.path(), reader.sourceRows(storage, file), false);
    }
}
