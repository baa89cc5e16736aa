package io.rankwire.system.launcher;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
    /** Throws, crashes and aborts in its first three attempts, or else does what its argument says. */
    public static final class Unlucky {
        public static void main(String[] args) throws IOException {
            int attempt = Integer.parseInt(System.getenv("RANKWIRE_ATTEMPT"));
            try (Job job = Rankwire.join()) {
                Communicator world = job.world();
                int sum = world.allReduce(attempt, Op.SUM);
                if (world.rank() == 0) System.out.println("attempt " + sum / world.size());
                world.barrier();
                switch (args[0]) {
                    case "deadlock" -> world.recv(Span.of(new int[1]), 1 - world.rank(), 0);
                    case "read" -> {
                        if (world.rank() == 1 && attempt == 0) System.exit(3);
                        if (world.rank() == 0) System.out.println("read " + (char) System.in.read());
                    }
                    default -> {
                        if (world.rank() == 1 && attempt == 0) throw new IllegalStateException("bad luck");
                        if (world.rank() == 0 && attempt == 1)
                            Runtime.getRuntime().halt(9);
                        if (world.rank() == 1 && attempt == 2) world.abort(7, "worse luck");
                    }
                }
                world.barrier();
            }
        }
    }

    @Test
    void aJobIsRunUntilItSucceeds() {
        Result result = unlucky("fail", "--max-restarts", "5").run().succeeded();
        assertThat(result.lines()).containsExactly("attempt 0", "attempt 1", "attempt 2", "attempt 3");
        assertThat(result.err())
                .containsSubsequence(
                        "bad luck", "restart 1 of 5", "status 9", "restart 2 of 5", "worse luck", "restart 3 of 5");
    }

    @Test
    void theLastAttemptGivesTheStatusAndAllKeepTheirOutput(@TempDir Path folder) throws IOException {
        unlucky("fail", "--max-restarts", "1", "--output-dir", folder.toString())
                .run()
                .exitedWith(9);
        assertThat(Files.readAllLines(folder.resolve("rank-0.out"))).containsExactly("attempt 0", "attempt 1");
    }

    @Test
    void aWrongCommandLineIsNotRepeated() {
        assertThat(jrun("-n", "2", "--max-restarts", "2", "NoSuchClass")
                        .run()
                        .exitedWith(2)
                        .err())
                .doesNotContain("restart");
        unlucky("fail", "--max-restarts", "1", "--on-failure", "continue")
                .run()
                .exitedWith(2)
                .saidOnce("leave out");
    }

    @Test
    void aSignalEndsALaterAttemptForGood() {
        try (Running job = unlucky("read", "--max-restarts", "3").start()) {
            job.awaitOut("attempt 1", 1).signal("TERM").awaitErr("on a signal");
            assertThat(job.finish().exitedWith(143).err()).doesNotContain("restart 2");
        }
    }

    @Test
    @Tag("testbed") // For its time.
    void aDeadlockIsNotRepeated() {
        assertThat(unlucky("deadlock", "--max-restarts", "2")
                        .run()
                        .exitedWith(125)
                        .lines())
                .containsExactly("attempt 0");
    }

    @Test
    @Tag("testbed")
    void inputThatComesLaterReachesTheNextAttemptOnAnotherHost() {
        try (Running job = unlucky("read", "--max-restarts", "1", "-H", "node2,node1")
                .onHosts(2)
                .start()) {
            assertThat(job.awaitOut("attempt 1", 1)
                            .input("x")
                            .finish()
                            .succeeded()
                            .lines())
                    .endsWith("read x");
        }
    }

    private static Command unlucky(String scenario, String... options) {
        return jrun("-n", "2").args(options).program(Unlucky.class, scenario);
    }
}
