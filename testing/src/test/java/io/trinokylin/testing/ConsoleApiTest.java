package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.trinokylin.builder.console.AccountsApi;
import io.trinokylin.builder.console.CubesApi;
import io.trinokylin.builder.console.JobsApi;
import io.trinokylin.builder.console.ModelsApi;
import io.trinokylin.builder.console.QueriesApi;
import io.trinokylin.builder.console.RequiresRole;
import io.trinokylin.builder.console.TablesApi;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleApiTest {
    private static final List<String> ROLES = List.of("QUERY", "OPERATION", "MANAGEMENT", "ADMIN", "ADMINISTRATOR");

    private static RunningConsole console;

    @BeforeAll
    static void start() {
        console = new RunningConsole();
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    /** Returns the method, the path and the least role of each call in the manual. */
    private static List<MatchResult> documentedCalls() throws IOException {
        return Pattern.compile("(?m)^\\| `(GET|PUT|POST|DELETE) (\\S+?)(?:\\?\\S+)?` \\| (\\w+) \\|")
                .matcher(Files.readString(Path.of(System.getProperty("checkout"), "docs/console.md")))
                .results()
                .toList();
    }

    @Test
    void theManualHasEveryCall() throws IOException {
        List<String> calls = Stream.of(
                        AccountsApi.class,
                        TablesApi.class,
                        ModelsApi.class,
                        CubesApi.class,
                        JobsApi.class,
                        QueriesApi.class)
                .flatMap(api -> Arrays.stream(api.getMethods()))
                .filter(method -> method.isAnnotationPresent(RequiresRole.class))
                .map(ConsoleApiTest::describe)
                .toList();
        assertThat(documentedCalls())
                .map(call -> "%s %s %s"
                        .formatted(
                                call.group(1),
                                call.group(2).replace("P/", "projects/*/").replaceAll("[A-Z]+", "*"),
                                call.group(3).toUpperCase(ENGLISH)))
                .containsExactlyInAnyOrderElementsOf(calls);
    }

    /** Returns a call's method, its path with * for each parameter, and its role. */
    private static String describe(java.lang.reflect.Method call) {
        String path = Stream.of(call.getDeclaringClass(), call)
                .map(element -> element.getAnnotation(jakarta.ws.rs.Path.class))
                .filter(Objects::nonNull)
                .map(jakarta.ws.rs.Path::value)
                .collect(joining("/"));
        String verb = Arrays.stream(call.getAnnotations())
                .map(annotation -> annotation.annotationType().getSimpleName())
                .filter(name -> name.matches("[A-Z]+"))
                .findFirst()
                .orElseThrow();
        String role = call.getAnnotation(RequiresRole.class).value().name();
        return "%s %s %s"
                .formatted(
                        verb,
                        path.replace("/api/v1/", "").replaceAll("\\{[^}]+}", "*"),
                        role.equals("ADMIN") && !path.contains("{project}") ? "ADMINISTRATOR" : role);
    }

    /** The calls name nothing that exists and have no body, so one that is let in changes nothing. */
    @Test
    void everyCallNeedsALoginAndItsRole() throws IOException {
        console.ok("POST", "projects", Map.of("name", "roles"));
        console.ok("POST", "projects", Map.of("name", "elsewhere"));
        Map<String, String> tokens = new LinkedHashMap<>(Maps.toMap(
                ROLES.subList(0, 4), role -> console.addUser("is_" + role.toLowerCase(ENGLISH), "roles", role)));
        tokens.put("ADMINISTRATOR", console.token);
        String outsider = console.addUser("outsider", "elsewhere", "ADMIN");
        for (MatchResult call : documentedCalls()) {
            String path = call.group(2)
                    .replace("P/", "projects/roles/")
                    .replace("ID", "999999")
                    .replaceAll("[A-Z]{4,}", "nothing");
            Function<String, Integer> status =
                    token -> console.call(token, call.group(1), path, null).status();
            assertThat(status.apply(null)).as(call.group()).isEqualTo(401);
            assertThat(status.apply("0".repeat(32))).as(call.group()).isEqualTo(401);
            assertThat(status.apply(outsider)).as(call.group()).isEqualTo(path.equals("me") ? 200 : 403);
            tokens.forEach((role, token) -> {
                RunningConsole.Reply response = console.call(token, call.group(1), path, null);
                if (ROLES.indexOf(role) < ROLES.indexOf(call.group(3).toUpperCase(ENGLISH))) {
                    assertThat(response.status())
                            .as("%s as %s", call.group(), role)
                            .isEqualTo(403);
                } else if (response.status() != 200) {
                    assertThat(response.status() + " "
                                    + response.body().path("error").asText())
                            .as("%s as %s", call.group(), role)
                            .matches("(?s)400 .*(nothing|999999|body|needs the parameter|query log has no).*");
                }
            });
        }
    }

    @Test
    void tokensCanBeReplacedAndAreNotStored() throws IOException {
        String first = console.addUser("renewed", "default", "QUERY");
        String second =
                console.ok("POST", "users/renewed/token", null).path("token").asText();
        assertThat(console.call(first, "GET", "me", null).status()).isEqualTo(401);
        assertThat(console.call(second, "GET", "me", null).body().path("roles")).hasToString("{\"default\":\"QUERY\"}");
        Path file = Servers.HOME.resolve("console-users.json");
        assertThat(file).content().doesNotContain(second, console.token);
        assertThat(Files.getPosixFilePermissions(file)).hasSize(2);
        console.ok("DELETE", "users/renewed", null);
        assertThat(console.call(second, "GET", "me", null).status()).isEqualTo(401);
        assertThat(console.call(console.token, "DELETE", "users/admin", null)
                        .body()
                        .path("error")
                        .asText())
                .contains("last administrator");
    }

    @Test
    void otherSitesAndBadBodiesAreRefused() {
        Map<String, String> project = Map.of("name", "forged");
        assertThat(console.call(console.token, "POST", "projects", project, "Origin", "https://other.example")
                        .status())
                .isEqualTo(403);
        assertThat(console.call(console.token, "POST", "projects", project, "Sec-Fetch-Site", "same-site")
                        .status())
                .isEqualTo(403);
        assertThat(console.ok("GET", "me", null).path("roles").has("forged")).isFalse();
        assertThat(console.call(null, "GET", "/", null).headers().firstValue("Content-Security-Policy"))
                .get()
                .asString()
                .contains("default-src 'self'", "frame-ancestors 'none'");
        assertThat(console.call(console.token, "POST", "projects", "{\"name\":").status())
                .isEqualTo(400);
        assertThat(console.call(console.token, "POST", "projects", Map.of("name", "../x"))
                        .body()
                        .path("error")
                        .asText())
                .contains("not a valid name");
        assertThat(console.call(console.token, "GET", "projects/nowhere/models", null)
                        .status())
                .isEqualTo(404);
    }

    @Test
    void theSecondOfTwoEditsIsRefusedAndJobsStayInTheirProject() {
        Fixture shop = new Fixture("edited").shop();
        String model = "projects/edited/models/shop";
        String source = console.ok("GET", model, null).path("source").asText();
        assertThat(console.ok("PUT", model, Map.of("source", source + "# first\n", "version", 1))
                        .path("version")
                        .asInt())
                .isEqualTo(2);
        assertThat(console.call(console.token, "PUT", model, Map.of("source", source + "# second\n", "version", 1))
                        .status())
                .isEqualTo(409);
        assertThat(shop.run("export", "shop")).endsWith("# first\n");

        String id = console.ok(
                        "POST", "projects/edited/cubes/shop/jobs", Map.of("action", "BUILD", "segment_size", "month"))
                .at("/0/id")
                .asText();
        Fixture.eventually(
                "the console has run the job",
                () -> shop.json("jobs").getFirst().get("status").equals("FINISHED"));
        shop.assertCube("SELECT channel, sum(qty) FROM sales GROUP BY 1");
        assertThat(console.call(console.token, "GET", "projects/default/jobs/" + id + "/steps", null)
                        .status())
                .isEqualTo(404);

        String narrower = source.replace("[dt, channel, region, tier]", "[dt]");
        assertThat(console.call(console.token, "PUT", model, Map.of("source", narrower, "version", 2))
                        .body()
                        .path("error")
                        .asText())
                .contains("retires built data");
        console.ok("PUT", model, Map.of("source", narrower, "version", 2, "retire", true));
    }

    @Test
    void beyondLoopbackItNeedsTls(@TempDir Path directory) throws IOException {
        // The address is one that is kept for documentation, so nothing could listen on it.
        Product.Outcome open = Fixture.existing("default").attempt("console", "--bind", "192.0.2.1");
        assertThat(open.status()).isEqualTo(2);
        assertThat(open.err()).contains("need TLS", "--behind-tls-proxy");

        Path keys = Certificates.forLoopback(directory);
        Product fresh = new Product(Servers.PRODUCT, directory.resolve("home"));
        String[] command = {
            "--server", Servers.ADD_ON.url().toString(), "console", "--port", "0", "--keystore", keys.toString()
        };
        try (Product.Running secure =
                        fresh.start(Map.of("TRINO_KYLIN_KEYSTORE_PASSWORD", Certificates.PASSWORD), command);
                HttpClient http = HttpClient.newBuilder()
                        .sslContext(Certificates.trusting(keys))
                        .build()) {
            String[] link = secure.awaitOutput(Pattern.compile("(https://127.0.0.1:\\d+/#token=\\w+)\\R"))
                    .split("#token=");
            assertThat(http.sendAsync(
                                    HttpRequest.newBuilder(URI.create(link[0] + "api/v1/me"))
                                            .header("Authorization", "Bearer " + link[1])
                                            .build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .join()
                            .body())
                    .contains("\"admin\"");
        }
    }
}
