package io.trinokylin.builder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.home.Home;
import io.trinokylin.builder.model.Names;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.builder.workspace.Workspace;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.db.Projects;
import io.trinokylin.store.db.StoreException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The root command. It holds the options that all commands share, and opens what they ask for. */
@Command(
        name = "cube-builder",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = CubeBuilder.Version.class,
        usageHelpAutoWidth = true,
        description = "Builds and manages the cubes that Trino's kylin connector answers queries from.",
        subcommands = {
            DemoCommand.class,
            ServeCommand.class,
            ConsoleCommand.class,
            SqlCommand.class,
            ExplainCommand.class,
            DesignCommands.Tables.class,
            DesignCommands.Describe.class,
            DesignCommands.Recommend.class,
            DesignCommands.ImportKylin.class,
            DesignCommands.Check.class,
            ApplyCommand.class,
            DesignCommands.Export.class,
            ModelCommands.Models.class,
            ModelCommands.Cubes.class,
            ModelCommands.Columns.class,
            ModelCommands.Cuboids.class,
            ModelCommands.Segments.class,
            ModelCommands.Drop.class,
            ModelCommands.Online.class,
            ModelCommands.Offline.class,
            SegmentCommands.Build.class,
            SegmentCommands.Refresh.class,
            SegmentCommands.Merge.class,
            SegmentCommands.Purge.class,
            SegmentCommands.Reserve.class,
            SyncCommands.Sync.class,
            SyncCommands.Watch.class,
            SyncCommands.Status.class,
            JobCommands.Jobs.class,
            JobCommands.Resume.class,
            JobCommands.Discard.class,
            StoreCommands.Gc.class,
            StoreCommands.Projects.class,
            StoreCommands.SettingsCommand.class,
            StoreCommands.Migrate.class
        })
public final class CubeBuilder {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;

    @Option(
            names = "--home",
            paramLabel = "DIR",
            scope = CommandLine.ScopeType.INHERIT,
            order = 100,
            description =
                    "Holds the configuration and, by default, the store and the warehouse. Default: $TRINO_KYLIN_HOME, or ~/.trino-kylin.")
    private @Nullable Path home;

    @Option(
            names = "--server",
            paramLabel = "URL",
            scope = CommandLine.ScopeType.INHERIT,
            order = 101,
            description = "The Trino to run on. Default: the home's running serve, or one started for the command.")
    private @Nullable URI server;

    @Option(
            names = "--catalog",
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            order = 102,
            description = "The catalog that has connector.name=kylin. Default: kylin.")
    private String catalog = "kylin";

    @Option(
            names = "--project",
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            order = 103,
            description = "The project to work in. Default: default.")
    private String project = Projects.DEFAULT;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            order = 104,
            description = "The Trino user. Default: that of the home's etc/connection.properties, or your login name.")
    private @Nullable String user;

    private @Nullable Workspace workspace;

    public static void main(String[] args) {
        LogManager.getLogManager().reset();
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
    }

    /** Runs one command, and returns its exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        CubeBuilder root = new CubeBuilder();
        CommandLine commandLine = new CommandLine(root)
                .setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, _, _) -> report(failure, err));
        commandLine
                .getCommandSpec()
                .usageMessage()
                .footer("%nExit status: 0 done, 1 failed, 2 bad input. Run 'cube-builder COMMAND --help' for more.");
        try {
            return commandLine.execute(args);
        } finally {
            Optional.ofNullable(root.workspace).ifPresent(Workspace::close);
            out.flush();
            err.flush();
        }
    }

    static int report(Exception failure, PrintWriter err) {
        Exception known = failure instanceof SQLException sql ? new QueryException(sql) : failure;
        if (known instanceof BadInputException || known instanceof FailedException || known instanceof StoreException) {
            err.println(known.getMessage());
        } else {
            known.printStackTrace(err);
        }
        return known instanceof BadInputException ? BAD_INPUT : FAILED;
    }

    Workspace workspace(Console console) {
        if (workspace == null) {
            Path directory = Optional.ofNullable(home)
                    .or(() -> Optional.ofNullable(System.getenv(Home.VARIABLE)).map(Path::of))
                    .orElseGet(() -> Path.of(
                            requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")),
                            ".trino-kylin"));
            workspace = new Workspace(
                    new Home(directory),
                    Optional.ofNullable(server),
                    catalog,
                    Names.plain(project),
                    Optional.ofNullable(user),
                    console::note);
        }
        return workspace;
    }

    /** The version of this jar. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "cube-builder " + CubeBuilder.class.getPackage().getImplementationVersion()
            };
        }
    }
}
