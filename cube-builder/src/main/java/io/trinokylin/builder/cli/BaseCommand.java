package io.trinokylin.builder.cli;

import io.trinokylin.builder.workspace.Workspace;
import io.trinokylin.store.db.Store;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** What every command needs. */
abstract class BaseCommand implements Callable<Integer> {
    @ParentCommand
    private CubeBuilder root;

    @Spec
    private CommandLine.Model.CommandSpec spec;

    final Console console() {
        return new Console(spec.commandLine().getOut(), spec.commandLine().getErr());
    }

    final Workspace workspace() {
        return root.workspace(console());
    }

    final Store store() {
        return workspace().store();
    }
}
