package io.trinokylin.plugin.base;

import com.google.common.collect.MoreCollectors;
import io.trino.spi.procedure.Procedure;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;

/** Turns a method into a procedure. */
public final class Procedures {
    private Procedures() {}

    /** Returns a procedure that calls the target's one public method of the given name. */
    public static Procedure of(
            String schema, String name, List<Procedure.Argument> arguments, Object target, String method) {
        try {
            MethodHandle handle = MethodHandles.publicLookup()
                    .unreflect(Arrays.stream(target.getClass().getMethods())
                            .filter(candidate -> candidate.getName().equals(method))
                            .collect(MoreCollectors.onlyElement()));
            return new Procedure(schema, name, arguments, handle.bindTo(target));
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
