package io.rankwire.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.launcher.job.Failures.Failure;
import org.junit.jupiter.api.Test;

class ReplacementsTest {
    private final Failures failures = new Failures();
    private final Replacements replacements = new Replacements(1);

    @Test
    void aSpareMakesGoodTheFailuresOfARankAndOfItsReplacement() {
        failures.add(failure(7));
        replacements.noteStarted(1, failures.forget(1));
        failures.add(failure(8));
        replacements.noteFilled(1);
        replacements.forgiveFilled(failures);
        assertThat(failures.any()).isFalse();
        assertThat(replacements.firstUnmended()).isEmpty();
    }

    @Test
    void aFailureAfterASpareHasTakenThePlaceStillCounts() {
        replacements.noteFilled(1);
        replacements.forgiveFilled(failures);
        failures.add(failure(7));
        replacements.forgiveFilled(failures);
        assertThat(failures.firstCause(0)).contains(failure(7));
    }

    private static Failure failure(int status) {
        return new Failure(1, status, "failed", "", 0);
    }
}
