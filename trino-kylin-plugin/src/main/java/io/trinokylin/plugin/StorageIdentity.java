package io.trinokylin.plugin;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.Optional;

/**
 * Whether cubes must stay off because storage decides what each user may read. A cube would show a user the totals of
 * files that they cannot open.
 *
 * @param refusal the reason, if they must
 */
record StorageIdentity(Optional<String> refusal) {
    private static final Map<String, String> PER_USER = ImmutableMap.of(
            "hive.hdfs.impersonation.enabled",
            "true",
            "s3.security-mapping.enabled",
            "true",
            "gcs.auth-type",
            "access_token",
            "gcs.use-access-token",
            "true");

    static StorageIdentity of(Map<String, String> properties, KylinConfig config) {
        return new StorageIdentity(
                PER_USER.entrySet().stream()
                        .filter(setting -> !config.isAllowPerUserStorage()
                                && setting.getValue()
                                        .equalsIgnoreCase(properties
                                                .getOrDefault(setting.getKey(), "")
                                                .strip()
                                                .replace('-', '_')))
                        .findFirst()
                        .map(
                                setting -> setting.getKey()
                                        + " opens storage as each user, whose rights a cube cannot check. An administrator can set kylin.allow-per-user-storage"));
    }
}
