package io.rankwire.system.hosting;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that share a JVM behave as those that have one each. */
@ParameterizedClass
@ValueSource(strings = {"1", "host"})
class HabitsTest {
    @Parameter
    String ranksPerJvm;

    @Test
    void onlyRankZeroReadsLines() {
        try (Running job = habit("readln").start()) {
            assertThat(job.input("one\ntwo\n").finish().succeeded().lines())
                    .containsExactlyInAnyOrder("0 read one", "1 read null", "0 read two");
        }
    }

    @Test
    void aDefaultHandlerTakesOnlyItsOwnRanksExceptions() {
        Result result = habit("handler").run().exitedWith(1);
        assertThat(result.lines()).containsExactly("0 took thread of 0");
        assertThat(result.err()).contains("IllegalStateException: thread of 1", "IllegalStateException: main of 1");
    }

    @Test
    void aHookMayHalt() {
        assertThat(habit("halt-in-hook").run().succeeded().lines()).containsExactlyInAnyOrder("hook of 0", "hook of 1");
    }

    @Test
    void anExitInTheCommonPoolLeavesThatWorking() {
        assertThat(habit("exit-in-pool").run().succeeded().lines()).containsExactly("the pool ran for 1");
    }

    @Test
    @Timeout(60)
    void anExitOnAnotherThreadEndsTheMainThreadsCallInSilence() {
        Result result =
                habit("exit-beside-main", "--on-failure", "continue").run().succeeded();
        assertThat(result.lines()).containsExactly("1 lost [0]");
        assertThat(result.err()).doesNotContain("Exception");
    }

    @Test
    @Timeout(60)
    void aTaskThatWaitsInTheCommonPoolHoldsUpNoOther() {
        assertThat(habit("wait-in-pool").run().succeeded().lines()).containsExactlyInAnyOrder("0 got 1", "1 got 0");
    }

    @Test
    void aTaskInTheCommonPoolHasItsRanksContextClassLoader() {
        assertThat(habit("loader-in-pool").run().succeeded().lines()).containsExactly("true", "true", "true", "true");
    }

    @Test
    void aJvmThatARankStartsIsAJobOfItsOwn() {
        assertThat(habit("parent").run().succeeded().lines()).containsExactly("a job of 1", "a job of 1");
    }

    private Command habit(String name, String... options) {
        return Command.jrun(options)
                .args(
                        "-n",
                        "2",
                        "--ranks-per-jvm",
                        ranksPerJvm,
                        "-Djava.util.concurrent.ForkJoinPool.common.parallelism=1")
                .program(Habits.class, name);
    }
}
