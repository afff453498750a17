package io.trinokylin.builder.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.builder.settings.Settings;
import io.trinokylin.store.job.Job;
import io.trinokylin.store.job.JobRequest;
import io.trinokylin.store.job.JobStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class NotifierTest {
    @Test
    void aMissingVariableIsAWarning() {
        List<String> warnings = new ArrayList<>();
        Job job = new Job(
                1,
                "p",
                "c",
                JobRequest.of(JobRequest.Action.SYNC),
                JobStatus.ERROR,
                0,
                Optional.empty(),
                false,
                Instant.EPOCH,
                Optional.empty(),
                Optional.empty());
        new Notifier(warnings::add)
                .announce(job, new Settings(Map.of("notify_webhook", "${ENV:TRINO_KYLIN_NO_SUCH_VARIABLE}")));
        assertThat(warnings).singleElement().asString().contains("TRINO_KYLIN_NO_SUCH_VARIABLE is not set");
    }
}
