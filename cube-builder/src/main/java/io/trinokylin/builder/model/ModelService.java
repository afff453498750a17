package io.trinokylin.builder.model;

import io.trinokylin.builder.settings.Settings;
import io.trinokylin.builder.source.SourceCatalog;
import io.trinokylin.store.db.SavedModel;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.model.Model;
import java.util.List;
import java.util.Optional;

/** Checks model files, and saves them in one project. */
public record ModelService(Store store, SourceCatalog catalog, String project) {
    /**
     * A checked model, and what saving it would mean.
     *
     * @param retired a line for each piece of built data that it can no longer use
     */
    public record Change(Model model, String source, Optional<SavedModel> old, List<String> retired) {
        public boolean changesNothing() {
            return old.filter(saved ->
                            saved.model().equals(model) && saved.source().equals(source))
                    .isPresent();
        }
    }

    public Change check(String fileName, String text) {
        Model model = ModelReader.read(fileName, text, catalog, Settings.of(store, project));
        Optional<SavedModel> old = store.models().find(project, model.name());
        return new Change(
                model,
                text,
                old,
                old.stream()
                        .flatMap(saved -> saved.cubes().stream())
                        .flatMap(cube -> Retirement.of(cube, store.segments().list(cube.id()), model).stream())
                        .toList());
    }

    public void save(Change change) {
        if (!change.changesNothing()
                || change.old().orElseThrow().cubes().stream()
                        .anyMatch(cube -> cube.broken().isPresent())) {
            store.models()
                    .save(
                            project,
                            change.model(),
                            change.source(),
                            change.old().map(SavedModel::version).orElse(0L));
        }
    }
}
