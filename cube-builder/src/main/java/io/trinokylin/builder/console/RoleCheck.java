package io.trinokylin.builder.console;

import static java.util.Locale.ENGLISH;

import io.trinokylin.store.db.Store;
import jakarta.ws.rs.ForbiddenException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import java.util.Optional;

/** Enforces {@link RequiresRole}. A call without it is for administrators. */
public final class RoleCheck implements DynamicFeature {
    private final Store store;

    RoleCheck(Store store) {
        this.store = store;
    }

    @Override
    public void configure(ResourceInfo resource, FeatureContext context) {
        Optional<Role> needed = Optional.ofNullable(resource.getResourceMethod().getAnnotation(RequiresRole.class))
                .map(RequiresRole::value);
        context.register((ContainerRequestFilter) request -> check(request, needed));
    }

    private void check(ContainerRequestContext request, Optional<Role> needed) {
        Users.User user = (Users.User) request.getProperty(Gate.USER);
        String project = request.getUriInfo().getPathParameters().getFirst("project");
        if (user == null) {
            throw new ForbiddenException("This needs a login");
        }
        if (project == null || needed.isEmpty()) {
            if (!user.administrator() && !needed.equals(Optional.of(Role.QUERY))) {
                throw new ForbiddenException("Only an administrator of the console may do this");
            }
        } else if (user.role(project)
                .filter(role -> role.compareTo(needed.get()) >= 0)
                .isEmpty()) {
            throw new ForbiddenException("This needs the role %s in project %s"
                    .formatted(needed.get().name().toLowerCase(ENGLISH), project));
        } else if (!AccountsApi.projects(store).contains(project)) {
            throw new NotFoundException("There is no project " + project);
        }
    }
}
