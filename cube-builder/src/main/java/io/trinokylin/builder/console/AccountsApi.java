package io.trinokylin.builder.console;

import com.google.common.collect.ImmutableSortedSet;
import io.trinokylin.builder.model.Names;
import io.trinokylin.store.db.Projects;
import io.trinokylin.store.db.Store;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Projects, users and their roles. */
@Path("/api/v1")
@Produces(MediaType.APPLICATION_JSON)
public record AccountsApi(Store store, Users users) {
    public record Account(String name, boolean administrator, Map<String, Role> roles) {}

    public record Named(@Nullable String name, Optional<Boolean> administrator) {
        String checked() {
            return Names.plain(Failures.required(name, "a name"));
        }
    }

    public record Token(String token) {}

    public record Member(String name, boolean administrator, Optional<Role> role) {}

    public record Grant(Optional<Role> role) {}

    static SortedSet<String> projects(Store store) {
        return ImmutableSortedSet.<String>naturalOrder()
                .add(Projects.DEFAULT)
                .addAll(store.projects().names())
                .build();
    }

    @GET
    @Path("me")
    @RequiresRole(Role.QUERY)
    public Account me(@Context HttpServletRequest request) {
        Users.User user = (Users.User) request.getAttribute(Gate.USER);
        Map<String, Role> roles = new TreeMap<>();
        projects(store).forEach(project -> user.role(project).ifPresent(role -> roles.put(project, role)));
        return new Account(user.name(), user.administrator(), roles);
    }

    @POST
    @Path("projects")
    @RequiresRole(Role.ADMIN)
    public void createProject(@Nullable Named project) {
        store.projects().create(Failures.required(project, "a body").checked());
    }

    @POST
    @Path("users")
    @RequiresRole(Role.ADMIN)
    public Token addUser(@Nullable Named body) {
        Named user = Failures.required(body, "a body");
        return new Token(users.add(user.checked(), user.administrator().orElse(false)));
    }

    @POST
    @Path("users/{user}/token")
    @RequiresRole(Role.ADMIN)
    public Token renewToken(@PathParam("user") String user) {
        return new Token(users.renew(user));
    }

    @DELETE
    @Path("users/{user}")
    @RequiresRole(Role.ADMIN)
    public void removeUser(@PathParam("user") String user) {
        users.remove(user);
    }

    @GET
    @Path("projects/{project}/members")
    @RequiresRole(Role.ADMIN)
    public List<Member> members(@PathParam("project") String project) {
        return users.all().stream()
                .map(user -> new Member(user.name(), user.administrator(), user.role(project)))
                .toList();
    }

    @PUT
    @Path("projects/{project}/members/{user}")
    @RequiresRole(Role.ADMIN)
    public void grant(@PathParam("project") String project, @PathParam("user") String user, @Nullable Grant grant) {
        users.setRole(user, project, Failures.required(grant, "a body").role());
    }
}
