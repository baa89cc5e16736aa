package io.rankwire.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.opentest4j.AssertionFailedError;

class RankTestTest {
    private static final Queue<String> CALLS = new ConcurrentLinkedQueue<>();

    @Test
    void everyRankOfEveryCountRuns() {
        assertThat(run("passes").values())
                .extracting(TestExecutionResult::getStatus)
                .containsExactly(Status.SUCCESSFUL, Status.SUCCESSFUL);
        assertThat(CALLS).containsExactlyInAnyOrder("1 rank: 0/1", "3 ranks: 0/3", "3 ranks: 1/3", "3 ranks: 2/3");
    }

    @Test
    void aFailureNamesItsRankAndKeepsItsValues() {
        Map<String, TestExecutionResult> results = run("failsOnRankTwo");
        assertThat(results.get("2 ranks").getStatus()).isEqualTo(Status.SUCCESSFUL);
        var failure =
                (AssertionFailedError) results.get("4 ranks").getThrowable().orElseThrow();
        assertThat(failure).hasMessage("rank 2 of 4: expected: <0> but was: <1>");
        assertThat(failure.getActual().getValue()).isEqualTo(1);
    }

    @Test
    void anExceptionNamesItsRank() {
        assertThat(failureOf("throwsOnRankOne"))
                .hasMessage("rank 1 of 3 threw java.io.IOException: no disk")
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aHangEndsWithTheStallReport() {
        assertThat(failureOf("hangs")).hasMessageContainingAll("timed out after 3 s", "rank 0", "tag 7");
    }

    @Test
    void soDoesJUnitsOwnTimeout() {
        assertThat(failureOf("hangsPastJUnitsTimeout").getSuppressed()[0]).hasMessageContaining("barrier");
    }

    @Test
    void aFailedAssumptionSkipsThatCount() {
        assertThat(run("needsTwoRanks").values())
                .extracting(TestExecutionResult::getStatus)
                .containsExactly(Status.ABORTED, Status.SUCCESSFUL);
    }

    @Test
    void misuseIsNamed() {
        assertThat(failureOf("takesNothing")).hasMessageContaining("takesNothing needs a Communicator parameter");
        assertThat(failureOf("hasNoRanks")).hasMessageContaining("at least one number of ranks");
        assertThat(failureOf("hasZeroRanks")).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aKilledRankIsReplacedOrLeftOutAndAMainJoins() {
        for (String method : List.of("survivesByReplacement", "survivesWithout", "hasItsOwnSettings", "isTidy"))
            assertThat(run(method).values())
                    .as(method)
                    .isNotEmpty()
                    .allSatisfy(result -> assertThat(result.getThrowable()).isEmpty());
    }

    @Test
    void strictModeFindsWhatIsLeftBehind() {
        assertThat(failureOf("leaksARequest")).hasMessageContainingAll("never awaited", "tag 4");
        assertThat(failureOf("leavesAMessage")).hasMessageContaining("tag 5");
        assertThat(failureOf("needsBuffering")).hasMessageContainingAll("deadlock", "each send waits for its receive");
        assertThat(failureOf("misspellsASetting")).hasMessageContaining("did you mean RANKWIRE_EAGER_LIMIT");
    }

    private static Throwable failureOf(String method) {
        return run(method).values().iterator().next().getThrowable().orElseThrow();
    }

    private static Map<String, TestExecutionResult> run(String name) {
        var method = Stream.of(Samples.class.getDeclaredMethods())
                .filter(m -> m.getName().equals(name))
                .findAny()
                .orElseThrow();
        return Outcomes.of(selectMethod(Samples.class, method));
    }

    /** Surefire leaves nested classes alone. */
    static class Samples {
        @RankTest(ranks = {1, 3})
        void passes(TestInfo test, Communicator world) {
            CALLS.add(test.getDisplayName() + ": " + world.rank() + "/" + world.allReduce(1, Op.SUM));
        }

        @RankTest(ranks = {2, 4})
        void failsOnRankTwo(Communicator world) {
            assertEquals(0, world.rank() == 2 ? 1 : 0);
            world.barrier();
        }

        @RankTest(ranks = 3)
        void throwsOnRankOne(Communicator world) throws IOException {
            if (world.rank() == 1) throw new IOException("no disk");
            world.barrier();
        }

        @RankTest(ranks = 2, timeoutSeconds = 3)
        void hangs(Communicator world) throws InterruptedException {
            if (world.rank() == 0) world.recv(Span.of(new int[1]), 1, 7);
            else Thread.sleep(100_000);
        }

        @RankTest(ranks = 2)
        @Timeout(3)
        void hangsPastJUnitsTimeout(Communicator world) throws InterruptedException {
            if (world.rank() == 0) world.barrier();
            else Thread.sleep(100_000);
        }

        @RankTest(ranks = {1, 2})
        void needsTwoRanks(Communicator world) {
            assumeTrue(world.size() > 1);
        }

        @RankTest
        void takesNothing() {}

        @RankTest(
                ranks = {2, 3},
                replace = true)
        void survivesByReplacement(Communicator world) {
            main();
        }

        static void main() {
            try (Job job = Rankwire.join()) {
                Communicator comm = job.world();
                if (!job.joinedLate() && comm.rank() == 0) Ranks.kill(comm);
                if (!job.joinedLate()) comm = comm.repair(Duration.ofSeconds(20));
                assertEquals(1, comm.allReduce(job.joinedLate() ? 1 + comm.rank() : 0, Op.SUM));
            }
        }

        @RankTest(ranks = 3)
        void survivesWithout(Communicator world) {
            if (world.rank() == 1) Ranks.kill(world);
            assertEquals(2, world.shrink().size());
        }

        @RankTest(ranks = 2, settings = "RANKWIRE_EAGER_LIMIT=0")
        void hasItsOwnSettings(Communicator world) {
            Request send = world.rank() == 0 ? world.sendAsync(Span.of(new int[1]), 1, 0) : null;
            if (send != null) assertEquals(false, send.isDone());
            world.barrier();
            if (send != null) send.await();
            else world.recv(Span.of(new int[1]), 0, 0);
        }

        @RankTest(ranks = 2, settings = "RANKWIRE_EAGER_LIMT=0")
        void misspellsASetting(Communicator world) {}

        @RankTest(ranks = 3, strict = true)
        void isTidy(Communicator world) {
            int next = (world.rank() + 1) % 3;
            Request send = world.sendAsync("hello", Codec.STRING, next, 0);
            world.recv(Codec.STRING, Communicator.ANY_SOURCE, 0);
            send.await();
            world.sendRecvAsync(Span.of(new int[1]), next, Span.of(new int[1]), Communicator.ANY_SOURCE, 1)
                    .await();
            world.recvAsync(Span.of(new int[1]), next, 2).cancel();
            world.allGather("x", Codec.STRING);
        }

        @RankTest(ranks = 2, strict = true)
        void leaksARequest(Communicator world) {
            if (world.rank() == 0) world.sendAsync(Span.of(new int[1]), 1, 4);
            else world.recv(Span.of(new int[1]), 0, 4);
            world.barrier();
        }

        @RankTest(ranks = 2, strict = true)
        void leavesAMessage(Communicator world) {
            if (world.rank() == 0) world.send(Span.of(new int[1]), 1, 5);
        }

        @RankTest(ranks = 2, strict = true)
        void needsBuffering(Communicator world) {
            world.send(Span.of(new int[1]), 1 - world.rank(), 0);
            world.recv(Span.of(new int[1]), 1 - world.rank(), 0);
        }

        @RankTest(ranks = {})
        void hasNoRanks(Communicator world) {}

        @RankTest(ranks = 0)
        void hasZeroRanks(Communicator world) {}
    }
}
