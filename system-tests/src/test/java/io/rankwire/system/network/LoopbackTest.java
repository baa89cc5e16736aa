package io.rankwire.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The network transports between processes of this machine. */
class LoopbackTest {
    static final String TOUR = "examples/Tour.java";

    @ParameterizedTest
    @ValueSource(strings = {"--transports=tcp", "--transports=aeron", "--virtual-hosts=2 --tls"})
    void theTourPasses(String options) {
        Result result =
                Command.jrun("-n", "3").args(options.split(" ", -1)).args(TOUR).run();
        assertThat(result.succeeded().out()).contains("tour ok");
        assertThat(result.err()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "aeron"})
    void sendsOutliveAProcessThatExitsWithoutClosing(String transport) {
        Result result = Command.jrun("-n", "2", "--transports", transport)
                .program(Traffic.class, "no-close")
                .run();
        assertThat(result.succeeded().lines()).containsExactly("right");
    }

    @Test
    @Tag("testbed") // For its 16 JVMs.
    void aLargeAllReduceSendsLittleOutOfEachHost() {
        Result result = Command.jrun("-n", "16", "--virtual-hosts", "4")
                .program(Traffic.class, "all-reduce")
                .run();
        assertThat(result.succeeded().lines())
                .map(Double::valueOf)
                .hasSize(4)
                .allMatch(share -> share >= 1 && share <= 1.1 * 2 * 3 / 4);
    }

    @Test
    void aJobOnOneHostLoadsNoNetworkLibrary() {
        Result result = Command.jrun("-n", "2", "-verbose:class")
                .program(Traffic.class, "sizes")
                .run();
        assertThat(result.succeeded().out())
                .contains("ShmTransport")
                .doesNotContain(" io.netty.", " io.aeron.", " org.agrona.");
    }
}
