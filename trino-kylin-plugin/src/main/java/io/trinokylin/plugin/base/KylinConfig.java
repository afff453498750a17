package io.trinokylin.plugin.base;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import io.airlift.units.DataSize;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotEmpty;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code kylin.*} properties of a catalog. */
public final class KylinConfig {
    private String metadataUrl = "";
    private Optional<String> metadataUser = Optional.empty();
    private Optional<String> metadataPassword = Optional.empty();
    private String storageLocation = "";
    private DataSize cacheSize = DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 10);
    private DataSize buildMemory = DataSize.ofBytes(Runtime.getRuntime().maxMemory() / 4);
    private Optional<DataSize> rollupMemory = Optional.empty();
    private long rowsPerSplit = 1_000_000;
    private boolean allowPerUserStorage;

    @NotEmpty(message = "is missing: set kylin.metadata.url to the store's JDBC URL")
    public String getMetadataUrl() {
        return metadataUrl;
    }

    @Config("kylin.metadata.url")
    @ConfigDescription("JDBC URL of the store, on SQLite or PostgreSQL")
    @ConfigSecuritySensitive
    public KylinConfig setMetadataUrl(String metadataUrl) {
        this.metadataUrl = metadataUrl;
        return this;
    }

    public Optional<String> getMetadataUser() {
        return metadataUser;
    }

    @Config("kylin.metadata.user")
    public KylinConfig setMetadataUser(@Nullable String metadataUser) {
        this.metadataUser = Optional.ofNullable(metadataUser);
        return this;
    }

    public Optional<String> getMetadataPassword() {
        return metadataPassword;
    }

    @Config("kylin.metadata.password")
    @ConfigSecuritySensitive
    public KylinConfig setMetadataPassword(@Nullable String metadataPassword) {
        this.metadataPassword = Optional.ofNullable(metadataPassword);
        return this;
    }

    @NotEmpty(message = "is missing: set kylin.storage.location to a directory for cuboid files")
    public String getStorageLocation() {
        return storageLocation;
    }

    @Config("kylin.storage.location")
    @ConfigDescription("Directory for cuboid files, on any file system that the catalog has enabled")
    public KylinConfig setStorageLocation(String storageLocation) {
        this.storageLocation = storageLocation;
        return this;
    }

    public DataSize getCacheSize() {
        return cacheSize;
    }

    @Config("kylin.cache.max-size")
    @ConfigDescription("Heap that each node may fill with decoded cuboid data")
    public KylinConfig setCacheSize(DataSize cacheSize) {
        this.cacheSize = cacheSize;
        return this;
    }

    public DataSize getBuildMemory() {
        return buildMemory;
    }

    @Config("kylin.build.max-memory")
    @ConfigDescription("A writer that holds more than this writes its cuboids out and starts anew")
    public KylinConfig setBuildMemory(DataSize buildMemory) {
        this.buildMemory = buildMemory;
        return this;
    }

    public Optional<DataSize> getRollupMemory() {
        return rollupMemory;
    }

    @Config("kylin.rollup.max-memory")
    @ConfigDescription("A split whose groups take more than this computes them in several passes")
    public KylinConfig setRollupMemory(@Nullable DataSize rollupMemory) {
        this.rollupMemory = Optional.ofNullable(rollupMemory);
        return this;
    }

    @Min(1)
    public long getRowsPerSplit() {
        return rowsPerSplit;
    }

    @Config("kylin.rollup.rows-per-split")
    @ConfigDescription("A roll-up of more cuboid rows than this is spread over several splits")
    public KylinConfig setRowsPerSplit(long rowsPerSplit) {
        this.rowsPerSplit = rowsPerSplit;
        return this;
    }

    public boolean isAllowPerUserStorage() {
        return allowPerUserStorage;
    }

    @Config("kylin.allow-per-user-storage")
    @ConfigDescription(
            "Use cubes even though storage is opened as the querying user, whose rights to the source files a cube cannot check")
    public KylinConfig setAllowPerUserStorage(boolean allowPerUserStorage) {
        this.allowPerUserStorage = allowPerUserStorage;
        return this;
    }
}
