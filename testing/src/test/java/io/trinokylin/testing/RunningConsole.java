package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A console on the shared home and server. */
final class RunningConsole implements AutoCloseable {
    /** A response, with its body as JSON if it is that. */
    record Reply(int status, JsonNode body, HttpHeaders headers) {}

    private static final ObjectMapper JSON = new ObjectMapper();

    final String link;
    final String url;
    final String token;

    private final Product.Running process;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    RunningConsole() {
        process = Fixture.existing("default").start("console", "--port", "0", "--new-token");
        link = process.awaitOutput(Pattern.compile("(http://127.0.0.1:\\d+/#token=\\w+)\\R"));
        url = link.split("#")[0];
        token = link.split("=")[1];
    }

    Reply call(String as, String method, String path, Object body, String... headers) {
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(
                            URI.create(url).resolve(path.startsWith("/") ? path : "api/v1/" + path))
                    .header("Content-Type", "application/json")
                    .method(
                            method,
                            body == null
                                    ? HttpRequest.BodyPublishers.noBody()
                                    : HttpRequest.BodyPublishers.ofString(
                                            body instanceof String text ? text : JSON.writeValueAsString(body)));
            Optional.ofNullable(as).ifPresent(bearer -> request.header("Authorization", "Bearer " + bearer));
            Lists.partition(List.of(headers), 2).forEach(header -> request.header(header.getFirst(), header.getLast()));
            HttpResponse<String> response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                    .join();
            return new Reply(
                    response.statusCode(),
                    JSON.readTree(
                            response.headers()
                                            .firstValue("Content-Type")
                                            .orElse("")
                                            .contains("json")
                                    ? response.body()
                                    : "null"),
                    response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes a call that must succeed, as the administrator. */
    JsonNode ok(String method, String path, Object body) {
        Reply reply = call(token, method, path, body);
        assertThat(reply.status()).as("%s %s: %s", method, path, reply.body()).isBetween(200, 204);
        return reply.body();
    }

    /** Adds a user with a role, and returns their token. */
    String addUser(String name, String project, String role) {
        String own = ok("POST", "users", Map.of("name", name)).path("token").asText();
        ok("PUT", "projects/%s/members/%s".formatted(project, name), Map.of("role", role));
        return own;
    }

    @Override
    public void close() {
        process.close();
        http.close();
    }
}
