package io.rankwire.system.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.WaitTimeoutException;
import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Aeron's own link goes down, while the launcher's stays up. */
@Tag("testbed")
class AeronOutageTest {
    @Test
    void lanesInUseAndNewOnesOutlastAPartitionOf25Seconds() {
        assertThat(outage("30s", 25).succeeded().lines()).containsExactly("true", "true", "true");
    }

    @Test
    void aLaneWithoutARouteBreaksAtTheHostTimeOut() {
        assertThat(outage("3s", 8).exitedWith(1).err()).contains("has not answered for 3 s (Network is unreachable)");
    }

    private static Result outage(String hostTimeout, int seconds) {
        return Command.jrun("-H", "node1:2,node2", "--transports", "aeron")
                .program(Outage.class, "" + seconds)
                .onHosts(2)
                .env("HOSTS_SECOND_LINK", 10_000)
                .env("RANKWIRE_NET_DEVICES", "ib0")
                .env("RANKWIRE_HOST_TIMEOUT", hostTimeout)
                .run();
    }

    static final class Outage {
        private Outage() {}

        /** Rank 2 has spoken to rank 0 before it cuts its link, and first speaks to rank 1 during the cut. */
        public static void main(String[] args) throws Exception {
            try (Job job = Rankwire.join()) {
                Communicator world = job.world();
                int[] expected = IntStream.range(0, 1 << 20).toArray();
                int[] data = world.rank() == 2 ? expected : new int[expected.length];
                if (world.rank() == 0) world.recv(Span.of(new int[0]), 2, 0);
                if (world.rank() == 2) {
                    world.sendSync(Span.of(new int[0]), 0, 0);
                    setLink("down");
                    var sends = IntStream.of(1, 0)
                            .mapToObj(peer -> world.sendAsync(Span.of(data), peer, 1))
                            .toList();
                    try {
                        sends.getFirst().await(Duration.ofSeconds(Integer.parseInt(args[0])));
                    } catch (WaitTimeoutException asIntended) {
                        // The link is still down.
                    }
                    setLink("up");
                    Request.awaitAll(sends);
                } else {
                    world.recv(Span.of(data), 2, 1);
                }
                System.out.println(world.allReduce(Arrays.equals(data, expected), Op.AND));
            }
        }

        private static void setLink(String state) throws Exception {
            if (new ProcessBuilder("ip", "link", "set", "ib0", state)
                            .inheritIO()
                            .start()
                            .waitFor()
                    != 0) throw new IllegalStateException("cannot set the test host's link " + state);
        }
    }
}
