package io.rankwire.system.faults;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Ports;
import io.rankwire.system.harness.Result;
import io.rankwire.system.harness.Running;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StatusTest {
    private static final String SECRET = "a secret of sixteen characters";

    @Test
    void statusFoldsRanksAndPutsTheStragglerFirst() {
        try (Running job = late(5).start();
                Running other = late(4).start()) {
            job.awaitOut("ready", 1);
            other.awaitOut("ready", 1);
            String number = Long.toString(job.handle().pid());
            assertThat(jrun("status").run().exitedWith(1).err())
                    .contains(
                            "several jobs",
                            number + "  5 ranks of " + Hangs.class.getName(),
                            other.handle().pid() + "  4 ranks");
            assertThat(jrun("status", "1").run().exitedWith(1).err()).contains("no job 1");
            assertThat(jrun("status", number).run().succeeded().out())
                    .containsPattern(
                            "are here:\n  rank 3 on .*: not waiting in Rankwire\n +thread main\\?\\[2J in .*Hangs.java:")
                    .containsPattern(
                            "ranks 1-2, 4 on .*: barrier #2 on world, for .* s, waiting for rank 3\n +at .*Hangs.late");
            job.finish().succeeded();
            other.finish().succeeded();
        }
    }

    @Test
    @Tag("testbed")
    void anotherUserFindsNoJob() {
        try (Running job = late(4).start()) {
            job.awaitOut("ready", 1);
            Result result = Command.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", Command.JAVA)
                    .args("-XX:-UsePerfData", "-cp", "lib/*", "io.rankwire.launcher.cli.Jrun", "status")
                    .in(Command.CHECKOUT.resolve("launcher/target"))
                    .run();
            assertThat(result.exitedWith(1).err()).contains("no job of yours");
            assertThat(jrun("status", Long.toString(job.handle().pid()))
                            .run()
                            .succeeded()
                            .out())
                    .contains("barrier");
        }
    }

    @Test
    void aCoordinatorsJobIsShownToThoseWithItsSecretAndEndsItsDeadlock() throws IOException {
        String address = "127.0.0.1:" + Ports.free();
        try (Running first = rank(0, address).start()) {
            Command status = jrun("status", "--coordinator", address).env("RANKWIRE_SECRET", SECRET);
            first.await(
                    "rank 0 to join",
                    Duration.ofSeconds(60),
                    () -> status.run().out().contains("rank 0 on"));
            assertThat(jrun("status", Long.toString(first.handle().pid()))
                            .run()
                            .succeeded()
                            .out())
                    .contains("Rankwire.join(), for", "rank 1: has not joined");
            assertThat(status.env("RANKWIRE_SECRET", SECRET + "?")
                            .run()
                            .exitedWith(1)
                            .out())
                    .isEmpty();
            rank(1, address).run().exitedWith(125);
            first.finish().exitedWith(125).saidOnce("deadlock: ranks 0-1");
        }
    }

    private static Command late(int ranks) {
        return jrun("-n", Integer.toString(ranks)).program(Hangs.class, "late");
    }

    private static Command rank(int rank, String coordinator) {
        return Command.of()
                .java(Hangs.class, "wrong-tag")
                .env("RANKWIRE_RANK", rank)
                .env("RANKWIRE_SIZE", 2)
                .env("RANKWIRE_COORDINATOR", coordinator)
                .env("RANKWIRE_SECRET", SECRET);
    }
}
