package io.trinokylin.planner;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Binder;
import com.google.inject.matcher.Matchers;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.sql.planner.Plan;
import io.trino.sql.planner.PlanFragmenter;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Lets a {@link SingleSplitPlan} send its rows to the client from the task that reads them. Trino would add a task in
 * between.
 */
final class OneFragment implements MethodInterceptor {
    static void install(Binder binder) {
        binder.bindInterceptor(
                Matchers.only(PlanFragmenter.class),
                method -> method.getName().equals("createSubPlans"),
                new OneFragment());
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object[] arguments = call.getArguments();
        if (arguments[0] instanceof Session session
                && arguments[1] instanceof Plan plan
                && SingleSplitPlan.is(plan.getRoot())) {
            arguments[0] = session.withProperties(
                    ImmutableMap.<String, String>builder()
                            .putAll(session.getSystemProperties())
                            .put(SystemSessionProperties.FORCE_SINGLE_NODE_OUTPUT, "false")
                            .buildKeepingLast(),
                    session.getCatalogProperties());
        }
        return call.proceed();
    }
}
