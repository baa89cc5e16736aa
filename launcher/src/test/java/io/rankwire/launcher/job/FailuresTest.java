package io.rankwire.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.launcher.job.Failures.Failure;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FailuresTest {
    private final Failures failures = new Failures();

    private void fail(int rank, int culprit) {
        if (culprit >= 0) failures.blame(rank, culprit);
        failures.add(new Failure(rank, 1, "failed", "", 0));
    }

    private Optional<Integer> cause(long nowNs) {
        return failures.firstCause(nowNs).map(Failure::rank);
    }

    @Test
    void followsTheBlameToItsEnd() {
        fail(0, 1);
        fail(1, 2);
        assertThat(cause(0)).isEmpty();
        fail(2, -1);
        assertThat(cause(0)).contains(2);
    }

    @Test
    void waitingOnARankThatLeftInGoodOrderIsOnesOwnFault() {
        fail(0, 1);
        assertThat(cause(Failures.PATIENCE_NS + 1)).contains(0);
        failures.succeeded(1);
        assertThat(cause(0)).contains(0);
    }

    @Test
    void aVictimOfRanksThatBlameEachOtherIsNotTheCause() {
        fail(0, 2);
        fail(2, 1);
        fail(1, 2);
        assertThat(cause(0)).contains(2);
    }

    @Test
    void ranksThatBlameEachOtherYieldTheEarliest() {
        fail(1, 0);
        fail(0, 1);
        assertThat(cause(0)).contains(1);
    }

    @Test
    void anExceptionThatClosedAWindowComesBeforeWhatThatCaused() {
        var found = new Failures();
        found.blame(0, 0);
        found.add(new Failures.Failure(
                0, 1, "failed", "Exception in thread \"main\" io.rankwire.RankFailedException\n", 0));
        assertThat(found.firstCause(1)).isEmpty();
        found.blame(1, 0);
        String trace = "Exception in thread \"main\" java.lang.Error\n\tSuppressed: io.rankwire.RankFailedException\n";
        found.add(new Failures.Failure(1, 1, "failed", trace, 2));
        assertThat(found.firstCause(3).orElseThrow().rank()).isEqualTo(1);
    }
}
