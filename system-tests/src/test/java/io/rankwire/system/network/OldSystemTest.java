package io.rankwire.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Before 2.34 the semaphores are in another library, and before 2.27 there is no {@code memfd_create}. */
@Tag("testbed")
class OldSystemTest {
    @ParameterizedTest
    @ValueSource(strings = {"2.28", "2.17"})
    @Timeout(300)
    void theTourPassesOverSharedMemoryAndTcp(String glibc) {
        String testbed = Command.CHECKOUT.resolve("testbeds/with-glibc").toString();
        Command.of(testbed, glibc, Command.JAVA, "-version").run().succeeded();
        Command java = Command.of(
                        testbed, glibc, Command.JAVA, "--enable-native-access=ALL-UNNAMED", "-XX:-UsePerfData")
                .args(
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Command.library(),
                        Command.CHECKOUT.resolve(LoopbackTest.TOUR).toString());
        Result result =
                Pods.on(java, 1, 1, 2).onHosts(2).env("RANKWIRE_VERBOSE", true).run();
        assertThat(result.succeeded().out()).contains("tour ok");
        assertThat(result.err()).contains("shm to 1; tcp/eth0 to 2");
    }
}
