package io.trinokylin.store.db;

import io.trinokylin.store.model.Model;
import java.util.List;

/**
 * A model in the store.
 *
 * @param version rises with every change
 * @param source the file that it was read from
 */
public record SavedModel(String project, long version, String source, Model model, List<SavedCube> cubes) {
    /** Returns the name of the model's view. */
    public String viewName() {
        return project.equals(Projects.DEFAULT) ? model.name() : project + "." + model.name();
    }
}
