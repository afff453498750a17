package io.trinokylin.builder.job;

import static com.google.common.base.Throwables.getRootCause;
import static io.airlift.json.JsonCodec.jsonCodec;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import io.trinokylin.builder.settings.Setting;
import io.trinokylin.builder.settings.Settings;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.report.Reports;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells people and systems how jobs ended. A message that cannot be delivered is a warning, and never fails the job.
 */
record Notifier(Consumer<String> warnings) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    void announce(Job job, Settings settings) {
        if (!settings.get(Setting.NOTIFY_ON).contains(job.status())) {
            return;
        }
        Map<String, @Nullable Object> fields = Reports.JOBS.fieldsOf(job);
        settings.get(Setting.NOTIFY_WEBHOOK)
                .ifPresent(url -> post(url, jsonCodec(Object.class).toJson(fields)));
        if (!settings.get(Setting.NOTIFY_EMAILS).isEmpty()) {
            settings.get(Setting.SMTP_SERVER)
                    .ifPresentOrElse(
                            server -> mail(server, settings, job, fields),
                            () -> warnings.accept("No mail was sent, because the setting smtp_server is not set"));
        }
    }

    private void post(Supplier<URI> webhook, String json) {
        try {
            post(webhook.get(), json);
        } catch (BadInputException e) {
            warnings.accept("The webhook was not called. " + e.getMessage());
        }
    }

    private void post(URI url, String json) {
        try (HttpClient client = HttpClient.newBuilder()
                .connectTimeout(TIMEOUT)
                .version(HttpClient.Version.HTTP_1_1)
                .build()) {
            HttpRequest request = HttpRequest.newBuilder(url)
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(json))
                    .build();
            // The timeout covers only the headers, so the body is left unread.
            HttpResponse<InputStream> response = client.sendAsync(request, HttpResponse.BodyHandlers.ofInputStream())
                    .join();
            client.shutdownNow();
            int status = response.statusCode();
            if (status / 100 != 2) {
                warnings.accept("The webhook at %s answered with status %d".formatted(url.getHost(), status));
            }
        } catch (CompletionException e) {
            // A webhook's path is often its secret.
            warnings.accept("The webhook at %s could not be reached: %s"
                    .formatted(url.getHost(), getRootCause(e).getClass().getSimpleName()));
        }
    }

    private void mail(URI server, Settings settings, Job job, Map<String, @Nullable Object> fields) {
        Optional<String> user = Optional.ofNullable(System.getenv("TRINO_KYLIN_SMTP_USER"));
        boolean tls = server.getScheme().equals("smtps");
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "mail.smtp.host",
                server.getHost(),
                "mail.smtp.ssl.enable",
                Boolean.toString(tls),
                "mail.smtp.starttls.enable",
                "true",
                "mail.smtp.starttls.required",
                Boolean.toString(user.isPresent() && !tls),
                "mail.smtp.connectiontimeout",
                Long.toString(TIMEOUT.toMillis()),
                "mail.smtp.timeout",
                Long.toString(TIMEOUT.toMillis())));
        if (user.isEmpty() && !tls) {
            // Plain text would do here, so any encryption is a gain, even with a certificate that nobody has signed.
            properties.putAll(Map.of("mail.smtp.ssl.trust", "*", "mail.smtp.ssl.checkserveridentity", "false"));
        }
        if (server.getPort() > 0) {
            properties.put("mail.smtp.port", Integer.toString(server.getPort()));
        }
        try {
            MimeMessage message = new MimeMessage(Session.getInstance(properties));
            message.setFrom(settings.get(Setting.SMTP_SENDER));
            message.setRecipients(Message.RecipientType.TO, String.join(",", settings.get(Setting.NOTIFY_EMAILS)));
            message.setSubject("%s: job %d on cube %s".formatted(job.status(), job.id(), job.cube()), UTF_8.name());
            message.setText(
                    Joiner.on('\n').withKeyValueSeparator(": ").join(Maps.filterValues(fields, Objects::nonNull)),
                    UTF_8.name());
            Transport.send(message, user.orElse(null), System.getenv("TRINO_KYLIN_SMTP_PASSWORD"));
        } catch (MessagingException e) {
            warnings.accept("Mail could not be sent through %s: %s".formatted(server.getHost(), e.getMessage()));
        }
    }
}
