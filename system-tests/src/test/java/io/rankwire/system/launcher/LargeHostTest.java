package io.rankwire.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Aeron's addresses hold 32 random bytes, so a few dozen ranks make a table that their host shares. */
@Tag("testbed")
class LargeHostTest {
    private static final int RANKS = 30;

    @Test
    void theRanksOfAHostLookUpAddressesInOneFile() {
        Result result = Command.jrun("-n", "" + RANKS, "--transports", "aeron", "-XX:TieredStopAtLevel=1")
                .program(Mapped.class)
                .run();
        assertThat(result.succeeded().lines())
                .hasSize(RANKS)
                .allMatch(line -> line.matches(RANKS + " /.*/shared\\d+.tmp"));
        assertThat(result.lines().stream().distinct()).hasSize(1);
        assertThat(Path.of(result.lines().getFirst().split(" ", -1)[1])).doesNotExist();
    }

    /** Prints the number of ranks that answer, and the shared table that is mapped. */
    static final class Mapped {
        private Mapped() {}

        public static void main(String[] arguments) throws Exception {
            try (Job job = Rankwire.join()) {
                int ranks = job.world().allReduce(1, Op.SUM);
                for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"))) {
                    if (mapping.matches(".*/shared\\d+.tmp"))
                        System.out.println(ranks + " " + mapping.substring(mapping.indexOf('/')));
                }
            }
        }
    }
}
