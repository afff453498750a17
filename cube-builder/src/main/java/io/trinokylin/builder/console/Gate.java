package io.trinokylin.builder.console;

import static io.airlift.json.JsonCodec.jsonCodec;

import com.google.common.collect.ImmutableMap;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Stands before everything that the server sends. It keeps other sites out, and lets no call of the API in without a
 * login.
 */
final class Gate extends HttpFilter {
    static final String USER = Users.User.class.getName();

    private static final int MAX_BODY_BYTES = 4 << 20;
    private static final String BEARER = "Bearer ";
    private static final Map<String, String> HEADERS = ImmutableMap.of(
            "Content-Security-Policy",
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "no-referrer",
            "Cache-Control",
            "no-store");

    private final transient Users users;

    Gate(Users users) {
        this.users = users;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        HEADERS.forEach(response::setHeader);
        if (!String.valueOf(request.getPathInfo()).startsWith("/api")) {
            chain.doFilter(request, response);
            return;
        }
        Optional<Users.User> user = Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.startsWith(BEARER))
                .flatMap(header ->
                        users.withToken(header.substring(BEARER.length()).strip()));
        if (isCrossSite(request)) {
            refuse(response, HttpServletResponse.SC_FORBIDDEN, "Requests from other sites are refused");
        } else if (user.isEmpty()) {
            response.setHeader("WWW-Authenticate", "Bearer");
            refuse(
                    response,
                    HttpServletResponse.SC_UNAUTHORIZED,
                    "This needs a valid token, in the header 'Authorization: Bearer TOKEN'");
        } else if (request.getContentLengthLong() > MAX_BODY_BYTES || request.getHeader("Transfer-Encoding") != null) {
            refuse(
                    response,
                    HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE,
                    "A body needs a Content-Length of at most 4 MiB");
        } else {
            request.setAttribute(USER, user.get());
            chain.doFilter(request, response);
        }
    }

    /** A browser says where a request comes from. An older one gives only the origin. */
    private static boolean isCrossSite(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        return site != null
                ? !Set.of("same-origin", "none").contains(site)
                : origin != null && !origin.replaceFirst("^https?://", "").equals(request.getHeader("Host"));
    }

    private static void refuse(HttpServletResponse response, int status, String message) throws IOException {
        response.setStatus(status);
        response.setContentType(MediaType.APPLICATION_JSON);
        response.getOutputStream().write(jsonCodec(Failures.Body.class).toJsonBytes(new Failures.Body(message)));
    }
}
