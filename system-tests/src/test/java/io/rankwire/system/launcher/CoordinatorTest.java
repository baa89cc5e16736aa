package io.rankwire.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.JoinOptions;
import io.rankwire.JoinToken;
import io.rankwire.Rankwire;
import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Ports;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plain {@code java} processes that meet at an address, as the pods of a Kubernetes indexed Job do. */
class CoordinatorTest {
    private Path secret;
    private int port;

    @BeforeEach
    void choosePortAndSecret(@TempDir Path folder) throws IOException {
        secret = Files.writeString(folder.resolve("secret"), "sixteen characters or more\r\n");
        port = Ports.free();
    }

    @Test
    void eventsStillFlowAfterRankZeroHasClosed() {
        try (Running last = pod(2, 3, "first-leaves-early").start();
                Running middle = pod(1, 3, "first-leaves-early").start();
                Running first = pod(0, 3, "first-leaves-early").start()) {
            assertThat(last.finish().succeeded().lines()).containsExactly("2 heard closed 0", "2 heard died 1");
            middle.finish().succeeded();
            first.finish().succeeded();
        }
    }

    @Test
    void aTimeOutNamesTheMissingRanks() {
        pod(0, 4, "hello")
                .env("RANKWIRE_JOIN_TIMEOUT", "6s")
                .run()
                .exitedWith(1)
                .saidOnce("ranks 1-3 of 4 did not join");
    }

    @Test
    void aRankThatCannotReachTheCoordinatorSaysSoWhileItTries() {
        try (Running early =
                pod(1, 2, "hello").env("RANKWIRE_STALL_WARNING", "1s").start()) {
            early.awaitErr("rank 1 has not reached the coordinator").awaitErr(":" + port + " (Connection refused)");
            pod(0, 2, "hello").run().succeeded();
            early.finish().succeeded();
        }
    }

    @Test
    void aSecondProcessWithALivingRankIsRefused() {
        try (Running first = pod(0, 2, "wait").start();
                Running second = pod(1, 2, "wait").start()) {
            first.awaitOut("ready", 1);
            second.awaitOut("ready", 1);
            pod(1, 2, "wait").run().exitedWith(1).saidOnce("two processes have the same rank");
        }
    }

    @Test
    void abortEndsEveryProcess() {
        try (Running first = pod(0, 2, "abort").start()) {
            pod(1, 2, "abort").run().exitedWith(9).saidOnce("bad mesh");
            first.finish().exitedWith(9).saidOnce("bad mesh");
        }
    }

    @Test
    void theCoordinatorsDutiesPassFromRankToRank() {
        try (Running first = pod(0, 3, "listen").start();
                Running second = pod(1, 3, "listen").start();
                Running third = pod(2, 3, "listen").start()) {
            for (Running rank : List.of(first, second, third)) rank.awaitOut("ready", 1);
            first.signal("KILL").finish();
            second.awaitOut("died 0", 1);
            third.awaitOut("died 0", 1);
            second.signal("KILL").finish();
            assertThat(third.finish().succeeded().lines()).containsExactly("ready", "died 0", "died 1");
        }
    }

    /** Rank 1 takes over: either it is the one that closes, or it is paused for longer than an agent would be awaited. */
    @ParameterizedTest
    @Tag("testbed") // For its time.
    @CsvSource({"1, 2, 3", "2, 1, 11"})
    void aCloseThatWentDownWithTheCoordinatorIsNoDeathToAPausedRank(int closer, int paused, int pauseSeconds)
            throws InterruptedException {
        try (Running first = pod(0, 3, "listen").start();
                Running closing = pod(closer, 3, "close-on-input").start();
                Running last = pod(paused, 3, "listen").start()) {
            for (Running rank : List.of(first, closing, last)) rank.awaitOut("ready", 1);
            first.signal("STOP");
            last.signal("STOP");
            closing.input("\n").awaitOut("closing", 1);
            first.signal("KILL").finish();
            Thread.sleep(Duration.ofSeconds(pauseSeconds));
            assertThat(last.signal("CONT").finish().succeeded().lines())
                    .containsExactlyInAnyOrder("ready", "died 0", "closed " + closer);
            assertThat(closing.finish().succeeded().err()).isEmpty();
        }
    }

    @Test
    void aDeadlockInATokensJobLeavesItsProcessesRunning() {
        JoinOptions loopback = JoinOptions.defaults().with("RANKWIRE_ADVERTISED_ADDRESS", "127.0.0.1");
        try (JoinToken token = Rankwire.openJoinToken(loopback);
                Running first = tenant(0, token).start();
                Running second = tenant(1, token).start()) {
            for (Running rank : List.of(first, second)) {
                Result result = rank.finish().succeeded();
                assertThat(result.out()).contains("caught", "deadlock").endsWith("still alive\nhook ran\n");
            }
        }
    }

    @Test
    void tasksThatCannotMeetDoNotRunAlone() {
        Command.of()
                .java(Probe.class, "hello")
                .env("SLURM_STEP_NUM_TASKS", 16)
                .run()
                .exitedWith(1)
                .saidOnce("--mpi=pmi2");
    }

    private static Command tenant(int rank, JoinToken token) {
        return Command.of().java(Tenant.class, Integer.toString(rank)).env("TOKEN", token.text());
    }

    private Command pod(int rank, int size, String scenario) {
        return Command.of()
                .java(Probe.class, scenario)
                .env("JOB_COMPLETION_INDEX", rank)
                .env("RANKWIRE_SIZE", size)
                .env("RANKWIRE_COORDINATOR", "127.0.0.1:" + port)
                .env("RANKWIRE_SECRET_FILE", secret);
    }
}
