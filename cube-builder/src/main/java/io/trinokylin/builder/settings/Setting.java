package io.trinokylin.builder.settings;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Suggestions;
import io.trinokylin.store.job.JobStatus;
import io.trinokylin.store.time.Interval;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A named setting with its type and default. */
public record Setting<T>(String name, String defaultText, String description, Function<String, T> parser) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{ENV:([\\w-]+)}");

    public static final Setting<Integer> MAX_CUBOIDS =
            new Setting<>("max_cuboids", "4096", "The most cuboids that one cube may have", Setting::positive);
    public static final Setting<Integer> MAX_LOOKUP_ROWS =
            new Setting<>("max_lookup_rows", "10000000", "The most rows in a lookup's snapshot", Setting::positive);
    public static final Setting<Integer> MAX_RUNNING_JOBS = new Setting<>(
            "max_running_jobs", "4", "A job waits while this many are running in the store", Setting::positive);
    public static final Setting<Integer> PARALLEL_SEGMENTS =
            new Setting<>("parallel_segments", "1", "How many segments one job builds at a time", Setting::positive);
    public static final Setting<Optional<Interval>> SEGMENT_SIZE = new Setting<>(
            "segment_size",
            "",
            "Builds are cut into segments this long, such as month; unset, each gap is one segment",
            optional(Interval::parsePositive));
    public static final Setting<Optional<Interval>> KEEP_UNUSED = new Setting<>(
            "keep_unused",
            "",
            "How long sync and watch keep files that nothing needs; unset, 1d with PostgreSQL and 1m with SQLite",
            optional(Interval::parsePositive));
    public static final Setting<Interval> LEASE = new Setting<>(
            "lease",
            "20s",
            "How long a silent builder keeps its job before another may take it over",
            Interval::parsePositive);
    public static final Setting<List<String>> CLIENT_TAGS = new Setting<>(
            "client_tags", "cube-builder", "Client tags on a job's queries, for resource groups", Setting::list);
    public static final Setting<List<JobStatus>> NOTIFY_ON = new Setting<>(
            "notify_on",
            "error",
            "Which ends of a job are announced: finished, error, discarded",
            text -> list(text).stream().map(JobStatus::parseEnd).toList());
    public static final Setting<List<String>> NOTIFY_EMAILS =
            new Setting<>("notify_emails", "", "Addresses that are told of those jobs", Setting::list);
    public static final Setting<Optional<Supplier<URI>>> NOTIFY_WEBHOOK = new Setting<>(
            "notify_webhook",
            "",
            "A URL that those jobs are posted to as JSON, or ${ENV:NAME} for the builder's variable that holds it",
            optional(Setting::webhook));
    public static final Setting<Optional<URI>> SMTP_SERVER = new Setting<>(
            "smtp_server",
            "",
            "The mail server, as smtp://HOST:PORT or smtps://HOST:PORT",
            optional(text -> url(text, "smtps?")));
    public static final Setting<String> SMTP_SENDER = new Setting<>(
            "smtp_sender", "cube-builder@localhost", "The address that mail comes from", Function.identity());

    public static final List<Setting<?>> ALL = List.of(
            MAX_CUBOIDS,
            MAX_LOOKUP_ROWS,
            MAX_RUNNING_JOBS,
            PARALLEL_SEGMENTS,
            SEGMENT_SIZE,
            KEEP_UNUSED,
            LEASE,
            CLIENT_TAGS,
            NOTIFY_ON,
            NOTIFY_EMAILS,
            NOTIFY_WEBHOOK,
            SMTP_SERVER,
            SMTP_SENDER);

    public static Setting<?> named(String name) {
        return ALL.stream()
                .filter(setting -> setting.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new BadInputException("Unknown setting '%s'. %s"
                        .formatted(
                                name,
                                Suggestions.suggest(
                                        name, ALL.stream().map(Setting::name).toList()))));
    }

    /** Returns the text if it is a valid value. */
    public String check(String text) {
        requireNonNull(parser.apply(text));
        return text;
    }

    /** Returns a value as it may be printed. A webhook's path is often its secret. */
    public String display(String text) {
        if (!equals(NOTIFY_WEBHOOK) || text.isEmpty() || VARIABLE.matcher(text).matches()) {
            return text;
        }
        URI url = webhook(text).get();
        return url.getScheme() + "://" + url.getHost() + "/...";
    }

    private static Supplier<URI> webhook(String text) {
        Matcher variable = VARIABLE.matcher(text);
        if (!variable.matches()) {
            URI url = url(text, "https?");
            return () -> url;
        }
        return () -> url(
                Optional.ofNullable(System.getenv(variable.group(1)))
                        .orElseThrow(() -> new BadInputException(
                                "The environment variable %s is not set".formatted(variable.group(1)))),
                "https?");
    }

    public static int positive(String text) {
        Integer value = Ints.tryParse(text);
        if (value == null || value < 1) {
            throw new BadInputException("'%s' is not a whole number above zero".formatted(text));
        }
        return value;
    }

    private static List<String> list(String text) {
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
    }

    private static <T> Function<String, Optional<T>> optional(Function<String, T> parser) {
        return text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text));
    }

    private static URI url(String text, String schemes) {
        try {
            URI url = new URI(text).parseServerAuthority();
            if (url.getHost() == null
                    || url.getScheme() == null
                    || !url.getScheme().matches(schemes)) {
                throw new URISyntaxException(
                        text,
                        "it must start with " + schemes.replace("s?", "://") + " or " + schemes.replace("?", "://")
                                + " and a host");
            }
            return url;
        } catch (URISyntaxException e) {
            throw new BadInputException("Not a valid URL: " + e.getReason());
        }
    }
}
