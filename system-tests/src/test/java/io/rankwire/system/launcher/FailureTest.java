package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Machine;
import io.rankwire.system.harness.Result;
import org.junit.jupiter.api.Test;

/** How a job ends when one of its ranks does. */
class FailureTest {
    @Test
    void anExceptionEndsTheJobThoughOtherThreadsLive() {
        Result result = jrun("-n", "4").program(Probe.class, "throw").run().exitedWith(1);
        result.saidOnce("first cause").saidOnce("rank 1 on");
        assertThat(result.err()).doesNotContain("victim", "RankMain");
    }

    @Test
    void theCulpritIsReportedThoughItsVictimsExitFirst() {
        Result result = jrun("-n", "3")
                .program(Probe.class, "unwind")
                .run()
                .exitedWith(7)
                .saidOnce("rank 2 on");
        assertThat(result.err()).doesNotContain("victim");
    }

    @Test
    void aRankThatNeverJoinsFailsThoseThatWait() {
        jrun("-n", "3").program(Probe.class, "absent").run().exitedWith(1).saidOnce("rank 1 was lost");
    }

    @Test
    void anExitWithoutCloseIsADeath() {
        Result result =
                jrun("-n", "3").program(Probe.class, "first-leaves-early").run().succeeded();
        assertThat(result.lines()).contains("2 heard closed 0", "2 heard died 1");
    }

    @Test
    void abortSetsTheStatus() {
        jrun("-n", "3").program(Probe.class, "abort").run().exitedWith(9).saidOnce("bad mesh");
    }

    @Test
    void survivorsGoOnWhenAsked() {
        Result result = jrun("-n", "3", "--on-failure", "continue")
                .program(Probe.class, "survive")
                .run();
        assertThat(result.exitedWith(5).saidOnce("rank 1 on").lines())
                .containsExactlyInAnyOrder("0 heard died 1", "2 heard died 1");
    }

    @Test
    void aTimeOutSaysWhereTheRanksAre() {
        jrun("-n", "1", "--timeout", "5s", "--grace", "0")
                .program(Plain.class, "stubborn")
                .run()
                .exitedWith(124)
                .saidOnce("timed out")
                .saidOnce("  rank 0 on " + Machine.name() + ": has not called Rankwire.join()");
    }
}
