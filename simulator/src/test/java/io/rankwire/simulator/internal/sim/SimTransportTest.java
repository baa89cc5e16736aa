package io.rankwire.simulator.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Rankwire;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.rdma.internal.transport.RdmaContract;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.FabricSpec;
import io.rankwire.spi.Lane;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The contract on two rails of an adaptively routed tree, where packets overtake each other. */
class SimTransportTest extends RdmaContract {
    private final Subnet subnet =
            new Subnet(new Fabric(FabricSpec.parse("fat-tree,hosts=16,leaf=2,rails=2,routing=adaptive", 1)));
    private Map<String, String> settings = Map.of();

    @Override
    protected TransportProvider provider(int size) {
        return new SimProvider(
                subnet, IntStream.range(0, size).map(rank -> 2 * rank).toArray());
    }

    @Override
    protected Map<String, String> settings() {
        return settings;
    }

    @Override
    protected void pass() {
        while (subnet.nextNs() < Double.POSITIVE_INFINITY) subnet.advance(subnet.nextNs());
    }

    @Override
    protected void runJob(int size, Rankwire.Body body) {
        Thread network = Thread.ofPlatform().daemon().start(() -> {
            for (; !Thread.interrupted(); LockSupport.parkNanos(20_000)) pass();
        });
        try {
            super.runJob(size, body);
        } finally {
            network.interrupt();
        }
    }

    @Test
    void pastTheLimitOnlyNearPeersAreReached() throws Exception {
        settings = Map.of("RANKWIRE_RDMA_MAX_PEERS", "2");
        connect(6);
        assertThat(IntStream.range(1, 6)
                        .map(peer -> ranks.get(0).transport.reach(peer).size()))
                .containsExactly(2, 0, 0, 0, 2);
    }

    @Test
    void aPeerWithAnotherSecretIsNeverConnected() throws Exception {
        connect(2);
        var stranger = (TransportContext) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {TransportContext.class},
                (_, method, arguments) ->
                        method.getName().equals("secret") ? new byte[32] : method.invoke(ranks.get(0), arguments));
        ranks.get(0).transport.close();
        ranks.get(0).transport = provider(2).open(stranger);
        List<byte[]> addresses =
                ranks.stream().map(rank -> rank.transport.address()).toList();
        for (var rank : ranks) rank.transport.meet(addresses);
        int[] tries = {0};
        until("many tries", () -> {
            assertThat(ranks.get(0).lane(1).send(0, 0, 0, new ArrayRegion(new byte[0], 1), 0, 0))
                    .isEqualTo(Lane.FULL);
            return ++tries[0] == 100;
        });
        assertThat(ranks.get(1).frames).isEmpty();
    }
}
