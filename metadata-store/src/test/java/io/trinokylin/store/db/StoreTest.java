package io.trinokylin.store.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import io.trinokylin.store.Ids;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.job.JobStatus;
import io.trinokylin.store.job.Lease;
import io.trinokylin.store.job.LeaseLostException;
import io.trinokylin.store.model.Cube;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.RefreshPolicy;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.segment.TimeSpan;
import io.trinokylin.store.task.Task;
import io.trinokylin.store.time.TimeRange;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
    private static final Duration LONG = Duration.ofHours(1);

    @TempDir
    Path directory;

    private Store store;

    @BeforeEach
    void open() {
        store = new Store(
                new StoreAddress("jdbc:sqlite:" + directory.resolve("store.db"), Optional.empty(), Optional.empty()));
        assertThat(store.info()).isEmpty();
        store.open();
    }

    @AfterEach
    void close() {
        store.close();
    }

    private SavedCube save(String name, long replacedVersion) {
        Cube cube = new Cube(
                name,
                "",
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                new RefreshPolicy(Optional.empty(), List.of(), Optional.empty(), Optional.empty(), false),
                Map.of());
        store.models()
                .save(
                        "p",
                        new Model(
                                name,
                                "",
                                "f",
                                new TableName("s", "f"),
                                List.of(),
                                List.of(),
                                Optional.empty(),
                                Optional.empty(),
                                List.of(),
                                List.of(cube)),
                        "",
                        replacedVersion);
        return store.models().cube("p", name);
    }

    private long submit(SavedCube cube, JobRequest.Action action) {
        return store.jobs().submit(cube, JobRequest.of(action)).id();
    }

    private static Segment segment(int fromDay, int toDay, String directory) {
        return Segment.reserve(Optional.of(new TimeRange(
                        LocalDateTime.of(2024, 1, fromDay, 0, 0), LocalDateTime.of(2024, 1, toDay, 0, 0))))
                .withCuboids(
                        List.of(new StoredTable(
                                List.of(),
                                List.of(),
                                List.of(new DataFile(directory, "f", 1, 1, OptionalLong.empty())))),
                        List.of());
    }

    @Test
    void aBuilderThatLostItsLeaseCannotPublish() {
        SavedCube cube = save("c", 0);
        long job = submit(cube, JobRequest.Action.BUILD);
        Lease first = store.jobs().claim(job, Duration.ofSeconds(-1), 1).orElseThrow();
        String files = store.directories().allocate(first);
        String token = store.tasks().open(Task.NOTHING, Optional.of(first));
        Lease second = store.jobs().claim(job, LONG, 1).orElseThrow();
        assertThat(store.jobs().claim(job, LONG, 1)).isEmpty();
        assertThat(store.tasks().find(token)).isEmpty();
        assertThatThrownBy(() -> store.segments().publish(first, cube, List.of(), List.of(segment(1, 2, files))))
                .isInstanceOf(LeaseLostException.class);
        store.segments().publish(second, cube, List.of(), List.of(segment(1, 2, files)));
        assertThat(store.segments().list(cube.id())).hasSize(1);
    }

    @Test
    void jobsWaitForTheirCubeAndForTheCap() {
        SavedCube cube = save("a", 0);
        store.jobs().claim(submit(cube, JobRequest.Action.BUILD), LONG, 1).orElseThrow();
        long sameCube = submit(cube, JobRequest.Action.MERGE);
        long otherCube = submit(save("b", 0), JobRequest.Action.BUILD);
        assertThat(store.jobs().claim(sameCube, LONG, 9)).isEmpty();
        assertThat(store.jobs().claim(otherCube, LONG, 1)).isEmpty();
        assertThat(store.jobs().get(otherCube).status()).isEqualTo(JobStatus.PENDING);
        assertThat(store.jobs().claim(otherCube, LONG, 2)).isPresent();
    }

    @Test
    void publishingIsAllOrNothingAndGarbageIsOnlyWhatNobodyNeeds() {
        SavedCube cube = save("c", 0);
        Lease lease = store.jobs()
                .claim(submit(cube, JobRequest.Action.BUILD), LONG, 1)
                .orElseThrow();
        String used = store.directories().allocate(lease);
        String unused = store.directories().allocate(lease);
        Segment first = segment(1, 3, used);
        store.segments().publish(lease, cube, List.of(), List.of(first));
        assertThatThrownBy(() -> store.segments()
                        .publish(lease, cube, List.of(first), List.of(segment(1, 3, unused), segment(2, 4, unused))))
                .hasMessageContaining("overlap");
        assertThat(store.segments().list(cube.id())).containsExactly(first);

        Instant later = Instant.now().plus(LONG);
        assertThat(store.directories().garbage(later, Optional.empty())).isEmpty();
        store.jobs().end(lease, Optional.empty());
        assertThat(store.directories().garbage(later, Optional.empty())).containsExactly(unused);
        store.models().drop("p", "c");
        assertThat(store.directories().garbage(Instant.now().minus(LONG), Optional.empty()))
                .containsExactly(unused);
        assertThat(store.directories().garbage(later, Optional.empty())).containsExactlyInAnyOrder(used, unused);
    }

    @Test
    void noJobOvertakesAnEarlierOneOfItsCube() {
        SavedCube cube = save("a", 0);
        long build = submit(cube, JobRequest.Action.BUILD);
        assertThat(submit(cube, JobRequest.Action.BUILD)).isEqualTo(build);
        long purge = submit(cube, JobRequest.Action.PURGE);
        assertThat(store.jobs().claim(purge, LONG, 9)).isEmpty();

        store.jobs().end(store.jobs().claim(build, LONG, 9).orElseThrow(), Optional.of("failed"));
        assertThat(submit(cube, JobRequest.Action.BUILD)).isEqualTo(build);
        assertThat(store.jobs().claim(build, LONG, 9)).isEmpty();
        long again = submit(cube, JobRequest.Action.PURGE);
        assertThat(store.jobs().queue("p", "a")).extracting(Job::id).containsExactly(purge, build, again);
    }

    @Test
    void aCubeKeepsOnlyItsLastSyncs() {
        SavedCube cube = save("a", 0);
        for (int job = 0; job < Jobs.KEPT_SYNCS + 5; job++) {
            store.jobs()
                    .end(
                            store.jobs()
                                    .claim(
                                            submit(cube, job == 0 ? JobRequest.Action.BUILD : JobRequest.Action.SYNC),
                                            LONG,
                                            1)
                                    .orElseThrow(),
                            Optional.empty());
        }
        assertThat(store.jobs().list("p", 1000))
                .extracting(Job::id)
                .hasSize(Jobs.KEPT_SYNCS + 1)
                .contains(1L, Jobs.KEPT_SYNCS + 5L);
    }

    private Set<String> fileLists() throws SQLException {
        Set<String> ids = new HashSet<>();
        try (Connection connection = DriverManager.getConnection(store.address().url());
                ResultSet rows = connection.createStatement().executeQuery("SELECT id FROM file_lists")) {
            while (rows.next()) {
                ids.add(rows.getString(1));
            }
        }
        return ids;
    }

    @Test
    void anAppendedFileChangesOnePieceOfItsSegmentAndNoOtherCube() throws SQLException {
        SavedCube cube = save("a", 0);
        SavedCube other = save("b", 0);
        Lease lease = store.jobs()
                .claim(submit(cube, JobRequest.Action.SYNC), LONG, 1)
                .orElseThrow();
        String directory = store.directories().allocate(lease);
        List<SourceFile> files = IntStream.range(0, 2000)
                .mapToObj(
                        number -> new SourceFile(Ids.digest(List.of("" + number)), "", TimeSpan.UNDATED, Content.EMPTY))
                .toList();
        Segment first = segment(1, 2, directory).withFiles(files.subList(0, 1999));
        store.segments().publish(lease, cube, List.of(), List.of(first));
        Set<String> before = fileLists();
        List<SavedModel> models = store.models().all();

        Segment second = segment(1, 2, directory).withFiles(files);
        store.segments().publish(lease, cube, List.of(first), List.of(second));
        assertThat(before).hasSizeGreaterThan(5);
        assertThat(Sets.symmetricDifference(before, fileLists())).hasSizeBetween(1, 2);
        assertThat(store.segments().list(cube.id())).containsExactly(second);
        assertThat(store.segments().revisions()).isEqualTo(Map.of(cube.id(), 2L, other.id(), 0L));
        assertThat(store.models().all(models)).isSameAs(models);

        store.models().drop("p", "a");
        assertThat(store.models().all(models)).hasSize(1);
        assertThat(fileLists()).isEmpty();
    }

    @Test
    void oldJobsAreDeletedUnlessTheyCanStillRun() throws SQLException {
        SavedCube cube = save("a", 0);
        Lease finished = store.jobs()
                .claim(submit(cube, JobRequest.Action.BUILD), LONG, 1)
                .orElseThrow();
        store.steps().begin(finished, "key", "step");
        store.jobs().end(finished, Optional.empty());
        long waiting = submit(cube, JobRequest.Action.MERGE);
        try (Connection connection = DriverManager.getConnection(store.address().url());
                Statement statement = connection.createStatement()) {
            statement.execute("UPDATE store_info SET last_job_id = last_job_id + " + Jobs.KEPT);
        }
        long newest = submit(cube, JobRequest.Action.PURGE);
        assertThat(store.jobs().list("p", 9)).extracting(Job::id).containsExactly(waiting, newest);
        assertThat(store.steps().list(finished.jobId())).isEmpty();
    }

    @Test
    void aListingFetchesOnlyTheSegmentsThatItDoesNotKnow() throws SQLException {
        SavedCube cube = save("c", 0);
        Lease lease = store.jobs()
                .claim(submit(cube, JobRequest.Action.BUILD), LONG, 1)
                .orElseThrow();
        List<Segment> segments = List.of(
                segment(1, 2, store.directories().allocate(lease)),
                segment(2, 3, store.directories().allocate(lease)));
        store.segments().publish(lease, cube, List.of(), segments);
        try (Connection connection = DriverManager.getConnection(store.address().url());
                Statement statement = connection.createStatement()) {
            statement.execute("UPDATE segments SET content = 'unreadable' WHERE id = '"
                    + segments.getFirst().id() + "'");
        }
        assertThat(store.segments().list(cube.id(), segments.subList(0, 1))).isEqualTo(segments);
    }

    @Test
    void twoEditsDoNotOverwriteEachOther() {
        String id = save("c", 0).id();
        assertThat(save("c", 1).id()).isEqualTo(id);
        assertThatThrownBy(() -> save("c", 1)).hasMessageContaining("Someone else changed");
    }

    @Test
    void aNewerFormatIsRefused() throws SQLException {
        try (Connection connection = DriverManager.getConnection(store.address().url());
                Statement statement = connection.createStatement()) {
            statement.execute("UPDATE store_info SET format_version = 99");
        }
        assertThatThrownBy(store::open).hasMessageContaining("format 99").hasMessageContaining("Upgrade trino-kylin");
    }
}
