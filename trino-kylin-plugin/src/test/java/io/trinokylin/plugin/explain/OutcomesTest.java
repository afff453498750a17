package io.trinokylin.plugin.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.plugin.TestCube;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.NoMatch.Stage;
import io.trinokylin.store.model.TableName;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Which of several misses a user hears of. */
class OutcomesTest {
    private static Miss miss(TestCube cube, Stage stage, String reason, String advice) {
        return new Miss(
                cube.cuboid("dt").build().saved(),
                new NoMatch(stage, "%s", reason),
                Optional.empty(),
                Optional.empty(),
                () -> advice);
    }

    private static String reason(Miss... misses) {
        Outcomes outcomes = new Outcomes();
        TableName fact = misses[0].cube().model().fact();
        Arrays.stream(misses).forEach(miss -> outcomes.miss(fact, miss));
        return outcomes.fullReason(fact, false);
    }

    @Test
    void theNearestOnlineCubeIsNamed() {
        Miss offline = miss(new TestCube().offline(), Stage.FRESHNESS, "it is offline", "");
        Miss far = miss(new TestCube(), Stage.COLUMNS, "it lacks much", "\na\nb");
        Miss near = miss(new TestCube(), Stage.COLUMNS, "it lacks little", "\na");
        Miss hopeless = miss(new TestCube(), Stage.CUBOIDS, "nothing would help", "");
        assertThat(reason(offline, hopeless, far, near)).isEqualTo("cube c cannot answer, because it lacks little\na");
        assertThat(reason(offline)).endsWith("it is offline");
    }
}
