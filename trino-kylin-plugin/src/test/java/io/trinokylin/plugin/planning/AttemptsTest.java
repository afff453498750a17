package io.trinokylin.plugin.planning;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.plugin.TestCube;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.explain.Miss;
import io.trinokylin.plugin.explain.Outcomes;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AttemptsTest {
    @Test
    void aBugInMatchingIsCountedAndGivesAMiss() {
        BuiltCube cube = new TestCube().cuboid("dt").build();
        Outcomes outcomes = new Outcomes();
        Attempts attempts = new Attempts(
                "query",
                outcomes,
                (_, reason) -> new Miss(cube.saved(), reason, Optional.empty(), Optional.empty(), () -> ""));
        assertThat(attempts.<String>run(cube, () -> {
                    throw new IllegalStateException("A bug");
                }))
                .isEmpty();
        assertThat(outcomes.matchingErrors()).isEqualTo(1);
        assertThat(outcomes.fullReason(cube.model().fact(), false)).contains("internal error");
    }
}
