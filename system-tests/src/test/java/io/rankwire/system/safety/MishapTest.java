package io.rankwire.system.safety;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mistake or an accident gives the right result or names its cause, on each transport. */
@Tag("testbed") // For its time.
class MishapTest {
    private static final List<String> TRANSPORTS = List.of("shm", "tcp", "aeron");
    private static final List<String> WITH_SHARED_JVM = List.of("shm", "tcp", "aeron", "shm --ranks-per-jvm host");

    @Test
    void memoryWhoseArenaHasClosedIsNeitherReadNorWritten() {
        for (Result result : onEachTransport("-n 2", "closed-arenas")) {
            assertThat(result.succeeded().out())
                    .contains("the sender could not read", "its arena was closed", "untouched: true")
                    .doesNotContain("returned");
        }
    }

    @Test
    void aMessageOfAnotherTypeThrows() {
        for (Result result : onEachTransport("-n 2", "wrong-type")) {
            assertThat(result.succeeded().lines()).hasSize(2).allMatch(line -> line.matches(".* LONG, .* DOUBLE.*"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"fence", "elsewhere"})
    void anExceptionThatClosesAWindowIsTheFirstCause(String where) {
        for (Result result : onEachTransport("-n 3", "window-throw", where)) {
            assertThat(result.exitedWith(1).err())
                    .startsWith("jrun: rank 1 on")
                    .contains("IllegalStateException: the real cause");
        }
    }

    @Test
    void aRankGoesOnAfterItsHeapWasFull() {
        // The JDK prints a line of its own if it is told to end while the heap is full.
        for (Result result : onEachTransport("-n 3 -Xmx32m", "full-heap")) {
            if (result.status() == 0) assertThat(result.out()).contains("rank 2 has closed its job");
            else
                assertThat(result.err().replaceFirst("^Runtime.exit\\(143\\) logging failed: .*\n", ""))
                        .startsWith("jrun: rank 0 on")
                        .contains("OutOfMemoryError");
        }
    }

    @Test
    void aStackOverflowInsideTheLibraryKeepsItsTrace() {
        for (Result result : onEachTransport("-n 2", "recursion")) {
            assertThat(result.exitedWith(1).err())
                    .startsWith("jrun: rank 0 on")
                    .contains("StackOverflowError", "Mishaps.search(");
        }
    }

    @Test
    void aFloodOfEnvelopesStaysWithItsSender() {
        for (Result result : onEachTransport("-n 2 --jvm-option 0:-Xmx600m --jvm-option 1:-Xmx32m", "flood")) {
            assertThat(result.succeeded().lines()).containsExactly("all came in order");
        }
    }

    @Test
    void closedWindowsAndForgottenAllocationsAreFreed() {
        Result result = jrun("-n", "2", "-Xmx256m")
                .program(Mishaps.class, "allocations")
                .run();
        assertThat(result.succeeded().lines()).hasSize(2).allMatch(peakKib -> Long.parseLong(peakKib) < 400_000);
    }

    @Test
    void pollingAWildcardThrowsOnceAllOthersHaveClosed() {
        for (Result result : onEachTransport("-n 2", "poll-closed")) {
            assertThat(result.succeeded().out()).contains("rank 1 has closed its job, and no other sender remains");
        }
    }

    @Test
    void loopsOfPollsDrawTheStallWarning() {
        List<Result> results = onEachTransport(
                job -> job.awaitErr("polling for tryProbe on world from rank 0, tag 1")
                        .awaitErr("Mishaps.finishesSoon(")
                        .awaitErr("polling for recvAsync on world from rank 0, tag 0")
                        .finish(),
                "-n 4 -x RANKWIRE_STALL_WARNING=4s",
                "polls");
        for (Result result : results) assertThat(result.succeeded().err()).contains("jrun: warning: a rank has waited");
    }

    @Test
    void aTimerThreadLeavesADeadlockProbable() {
        List<Result> results = onEachTransport(
                job -> job.awaitErr("The job goes on").signal("TERM").finish(), "-n 2", "timer");
        for (Result result : results) {
            assertThat(result.exitedWith(143).err())
                    .contains("probable deadlock: ranks 0-1", "rank 0 waits for rank 1 in recv")
                    .contains("on rank 1, these threads might still send: housekeeper");
        }
    }

    @Test
    void aJobOfOneReportsItsDeadlockWithoutALauncher() {
        assertThat(Command.of()
                        .java(Mishaps.class, "alone")
                        .run()
                        .exitedWith(125)
                        .err())
                .contains("deadlock: rank 0 waits for itself", "Mishaps.main(");
    }

    /** Whatever finished on the sender arrives, or else the sender fails the job. */
    @ParameterizedTest
    @ValueSource(strings = {"closed", "unclosed"})
    void finishedSendsArriveOrFailTheirSender(String ending) {
        Function<Running, Result> stopReceiver = job -> {
            long receiver =
                    Long.parseLong(job.awaitOut("receiver \\d+\n", 1).out().replaceAll("\\D", ""));
            Running.signal("STOP", receiver);
            job.input("\n").awaitOut("finished \\d+\n", 1);
            return job.finish();
        };
        for (String transport : List.of("tcp", "aeron")) {
            try (Running job = start(transport, "-n 2 -x RANKWIRE_CLOSE_TIMEOUT=1s --grace 1s", ending, "60")) {
                assertThat(stopReceiver.apply(job).exitedWith(1).err())
                        .startsWith("jrun: rank 0 on")
                        .contains("sends that had finished have not reached rank 1", "RANKWIRE_CLOSE_TIMEOUT");
            }
        }
    }

    @Test
    void aJvmThatExitsWithoutClosingDeliversItsSends() {
        for (Result result : onEachTransport("-n 2", "unclosed", "1")) {
            assertThat(result.succeeded().lines()).contains("received all");
        }
    }

    private static List<Result> onEachTransport(String options, String... program) {
        return onEachTransport(Running::finish, options, program);
    }

    /** Side by side, since they mostly sleep. */
    private static List<Result> onEachTransport(Function<Running, Result> ending, String options, String... program) {
        // What fills one rank's heap would fill that of all in a shared JVM.
        List<Running> jobs = (options.contains("-Xmx") ? TRANSPORTS : WITH_SHARED_JVM)
                .stream().map(transport -> start(transport, options, program)).toList();
        try {
            return jobs.stream().map(ending).toList();
        } finally {
            jobs.forEach(Running::close);
        }
    }

    private static Running start(String transport, String options, String... program) {
        return jrun("--transports")
                .args((transport + " " + options).split(" "))
                .program(Mishaps.class, program)
                .start();
    }
}
