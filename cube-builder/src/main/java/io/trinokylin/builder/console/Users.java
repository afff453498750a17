package io.trinokylin.builder.console;

import static com.google.common.base.Throwables.getRootCause;
import static io.airlift.json.JsonCodec.listJsonCodec;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.airlift.json.JsonCodec;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.home.Home;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The console's users, in a file of the home that only its owner can read. It holds digests of their tokens, never the
 * tokens.
 */
public final class Users {
    private static final String FIRST = "admin";
    private static final JsonCodec<List<User>> CODEC = listJsonCodec(User.class);

    /**
     * A user.
     *
     * @param administrator whether they manage users and projects, and are ADMIN of every project
     */
    public record User(String name, String tokenDigest, boolean administrator, Map<String, Role> roles) {
        Optional<Role> role(String project) {
            return administrator ? Optional.of(Role.ADMIN) : Optional.ofNullable(roles.get(project));
        }
    }

    private final Path file;

    public Users(Home home) {
        this.file = home.resolve("console-users.json");
    }

    synchronized List<User> all() {
        try {
            return Files.exists(file) ? CODEC.fromJson(Files.readString(file)) : List.of();
        } catch (IOException | IllegalArgumentException e) {
            throw new FailedException("Cannot read %s: %s".formatted(file, getRootCause(e)), e);
        }
    }

    Optional<User> withToken(String token) {
        String digest = Ids.digest(List.of(token));
        return all().stream().filter(user -> user.tokenDigest().equals(digest)).findFirst();
    }

    /** Returns a new token for the first administrator, if there is no user yet or if one is wanted anyway. */
    public synchronized Optional<String> firstToken(boolean anyway) {
        return anyway || all().isEmpty()
                ? Optional.of(issue(FIRST, true, find(FIRST).map(User::roles).orElse(Map.of())))
                : Optional.empty();
    }

    /** Adds a user, and returns their token. */
    synchronized String add(String name, boolean administrator) {
        if (find(name).isPresent()) {
            throw new BadInputException("There is already a user named " + name);
        }
        return issue(name, administrator, Map.of());
    }

    /** Replaces a user's token, and returns the new one. */
    synchronized String renew(String name) {
        User user = get(name);
        return issue(name, user.administrator(), user.roles());
    }

    synchronized void setRole(String name, String project, Optional<Role> role) {
        User user = get(name);
        Map<String, Role> roles = new TreeMap<>(user.roles());
        roles.compute(project, (_, _) -> role.orElse(null));
        replace(name, Optional.of(new User(name, user.tokenDigest(), user.administrator(), roles)));
    }

    synchronized void remove(String name) {
        if (get(name).administrator()
                && all().stream().filter(User::administrator).count() == 1) {
            throw new BadInputException("The last administrator cannot be removed");
        }
        replace(name, Optional.empty());
    }

    private Optional<User> find(String name) {
        return all().stream().filter(user -> user.name().equals(name)).findFirst();
    }

    private User get(String name) {
        return find(name).orElseThrow(() -> new BadInputException("There is no user named " + name));
    }

    private String issue(String name, boolean administrator, Map<String, Role> roles) {
        String token = Ids.random();
        replace(name, Optional.of(new User(name, Ids.digest(List.of(token)), administrator, roles)));
        return token;
    }

    private void replace(String name, Optional<User> replacement) {
        List<User> users = Stream.concat(
                        all().stream().filter(user -> !user.name().equals(name)), replacement.stream())
                .sorted(comparing(User::name))
                .toList();
        try {
            Files.move(
                    Files.writeString(
                            Files.createTempFile(requireNonNull(file.getParent()), "users", ".tmp"),
                            CODEC.toJson(users)),
                    file,
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new FailedException("Cannot write %s: %s".formatted(file, e), e);
        }
    }
}
