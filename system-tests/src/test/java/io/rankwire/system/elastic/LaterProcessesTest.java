package io.rankwire.system.elastic;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code jrun} promises of a job's first processes holds for those of a restart, a spawn and a join too. */
@Tag("testbed") // For its time.
class LaterProcessesTest {
    public static final class Later {
        private static final Duration LONG = Duration.ofSeconds(60);

        public static void main(String[] args) throws IOException {
            String attempt = System.getenv("RANKWIRE_ATTEMPT");
            if (args[0].equals("absent") && System.getenv("RANKWIRE_RANK").equals("1")) System.exit(6);
            try (Job job = Rankwire.join()) {
                Communicator world = job.world();
                switch (args[0]) {
                    case "spawn" ->
                        world.spawn(List.of(List.of("-n", "1", Later.class.getName(), args[1])), 0, LONG)
                                .merge(false)
                                .barrier();
                    case "fail-once", "slow-hook" ->
                        job.parent().orElseThrow().merge(true).barrier();
                    case "wait" -> {
                        if (attempt.equals(args[1])) System.exit(5);
                        IO.println("ready");
                        IO.readln();
                    }
                    case "mend" -> mend(job, Path.of(args[1]));
                    default -> throw new IllegalArgumentException(args[0]);
                }
            }
            if (args[0].equals("fail-once")) {
                IO.println("child of attempt " + attempt);
                if (attempt.equals("0")) System.exit(9);
            } else if (args[0].equals("slow-hook")) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> linger("hook")));
                linger("ready");
            }
        }

        private static void linger(String line) {
            IO.println(line);
            LockSupport.parkNanos(Duration.ofMinutes(3).toNanos());
        }

        /** The first newcomer dies, and its replacement finds the mark. */
        private static void mend(Job job, Path mark) throws IOException {
            Communicator comm = job.world();
            if (!job.joinedLate()) {
                IO.println("ready");
                comm = comm.grow(LONG);
                try {
                    comm.barrier();
                    comm.barrier();
                } catch (RankFailedException lost) {
                    comm = comm.repair(LONG);
                }
            } else if (Files.notExists(mark)) {
                Files.createFile(mark);
                comm.barrier();
                Runtime.getRuntime().halt(5);
            }
            comm.barrier();
            IO.println(comm.rank() + " of " + comm.size());
        }
    }

    @Test
    void aSpawnedJobKnowsTheAttemptAndItsFailureStartsAnother() {
        assertThat(jrun("-n", "1", "--max-restarts", "2")
                        .program(Later.class, "spawn", "fail-once")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("child of attempt 0", "child of attempt 1");
    }

    @Test
    void aSecondSignalKillsSpawnedRanks() throws InterruptedException {
        try (Running job = jrun("-n", "1", "--grace", "3m")
                .program(Later.class, "spawn", "slow-hook")
                .start()) {
            job.awaitOut("ready", 1).signal("TERM").awaitOut("hook", 1);
            Thread.sleep(600); // Or the two count as one.
            job.signal("TERM").finish().exitedWith(143);
        }
    }

    @Test
    void aJobHasOneNumberAfterARestart() {
        try (Running job = jrun("-n", "1", "--max-restarts", "1")
                .program(Later.class, "wait", "0")
                .start()) {
            assertThat(jrun("status", numberOf(job)).run().succeeded().out()).contains("rank 0");
            job.finish().succeeded();
        }
    }

    @Test
    void aLoneNewcomerIsReplacedByItsOwnJrun(@TempDir Path folder) {
        String mark = folder.resolve("mark").toString();
        try (Running job = jrun("-n", "1", "--on-failure", "continue")
                .program(Later.class, "mend", mark)
                .start()) {
            assertThat(jrun("--join", numberOf(job), "-n", "1", "--on-failure", "replace")
                            .program(Later.class, "mend", mark)
                            .run()
                            .succeeded()
                            .lines())
                    .containsExactly("1 of 2");
            assertThat(job.finish().succeeded().lines()).containsExactly("ready", "0 of 2");
        }
    }

    @Test
    void newcomersDoNotWaitForOneThatHasFailed() {
        try (Running job = jrun("-n", "1").program(Later.class, "wait", "never").start()) {
            jrun("--join", numberOf(job), "-n", "2", "--on-failure", "replace")
                    .program(Later.class, "absent")
                    .run()
                    .exitedWith(6);
            job.finish().succeeded();
        }
    }

    private static String numberOf(Running job) {
        return Long.toString(job.awaitOut("ready", 1).handle().pid());
    }
}
