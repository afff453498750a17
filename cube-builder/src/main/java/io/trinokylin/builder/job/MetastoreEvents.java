package io.trinokylin.builder.job;

import static com.google.common.base.Throwables.getRootCause;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.trinokylin.store.model.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Follows a Hive Metastore's notification log, through Apache Hive's own client. */
public final class MetastoreEvents implements AutoCloseable {
    private static final int BATCH = 1000;
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final Configuration configuration = MetastoreConf.newMetastoreConf();
    private final Consumer<String> warnings;
    private @Nullable IMetaStoreClient client;
    private long last;
    private Instant nextAttempt = Instant.EPOCH;

    /**
     * Connects when it is first asked. The site file, if it exists, has the client's other settings, such as those for
     * TLS.
     */
    public MetastoreEvents(String uris, Path site, Consumer<String> warnings) {
        this.warnings = warnings;
        if (Files.exists(site)) {
            configuration.addResource(new org.apache.hadoop.fs.Path(site.toUri()));
        }
        MetastoreConf.setVar(configuration, MetastoreConf.ConfVars.THRIFT_URIS, uris);
        MetastoreConf.setLongVar(configuration, MetastoreConf.ConfVars.THRIFT_CONNECTION_RETRIES, 1);
        MetastoreConf.setTimeVar(configuration, MetastoreConf.ConfVars.CLIENT_SOCKET_TIMEOUT, 10, SECONDS);
        MetastoreConf.setTimeVar(configuration, MetastoreConf.ConfVars.CLIENT_CONNECTION_TIMEOUT, 5, SECONDS);
    }

    /**
     * Returns the tables that have had an event since the last call. Events during an outage are left to the regular
     * sync.
     */
    Set<TableName> changed() {
        Set<TableName> tables = new HashSet<>();
        try {
            if (client == null) {
                if (Instant.now().isBefore(nextAttempt)) {
                    return tables;
                }
                logIn();
                client = new HiveMetaStoreClient(configuration);
                last = client.getCurrentNotificationEventId().getEventId();
            }
            while (true) {
                // The log may have been trimmed, so gaps in its ids are allowed.
                NotificationEventRequest request = new NotificationEventRequest(last);
                request.setMaxEvents(BATCH);
                List<NotificationEvent> events = requireNonNullElse(
                        client.getNextNotification(request, true, null).getEvents(), List.of());
                for (NotificationEvent event : events) {
                    last = event.getEventId();
                    if (event.isSetDbName() && event.isSetTableName()) {
                        tables.add(new TableName(
                                event.getDbName().toLowerCase(ENGLISH),
                                event.getTableName().toLowerCase(ENGLISH)));
                    }
                }
                if (events.size() < BATCH) {
                    return tables;
                }
            }
        } catch (TException | IOException | RuntimeException e) {
            if (client != null || nextAttempt.equals(Instant.EPOCH)) {
                warnings.accept(
                        "The metastore's events cannot be read, so changes are found by polling: "
                                + String.valueOf(getRootCause(e))
                                        .lines()
                                        .findFirst()
                                        .orElse("")
                                + ". The metastore needs DbNotificationListener, and must allow this user as a hadoop.proxyuser");
            }
            close();
            nextAttempt = Instant.now().plus(RETRY);
            return tables;
        }
    }

    /** Logs in to Kerberos if the site file turns it on: with its keytab, or else with the user's ticket cache. */
    private void logIn() throws IOException {
        UserGroupInformation.setConfiguration(configuration);
        String principal = MetastoreConf.getVar(configuration, MetastoreConf.ConfVars.CLIENT_KERBEROS_PRINCIPAL);
        if (UserGroupInformation.isSecurityEnabled() && !principal.isEmpty()) {
            UserGroupInformation.loginUserFromKeytab(
                    principal, MetastoreConf.getVar(configuration, MetastoreConf.ConfVars.KERBEROS_KEYTAB_FILE));
        }
    }

    @Override
    public void close() {
        Optional.ofNullable(client).ifPresent(IMetaStoreClient::close);
        client = null;
    }
}
