package io.rankwire.system.promises;

import static io.rankwire.system.harness.Command.jrun;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("testbed") // For its 64 JVMs.
class WindowCounterTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--transports=shm",
                "--transports=tcp",
                "--transports=aeron",
                "--virtual-hosts=4",
                "--transports=sim --fabric=crossbar,hosts=16"
            })
    void sixteenRanksCountExactly(String options) {
        Result result = jrun("-n", "16")
                .args(options.split(" ", -1))
                .program(Counter.class, "10000")
                .run();
        assertThat(result.succeeded().lines()).containsExactly("[160000, 1600]");
    }
}
