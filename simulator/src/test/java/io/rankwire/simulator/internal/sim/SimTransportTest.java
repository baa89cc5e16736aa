package io.rankwire.simulator.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Rankwire;
import io.rankwire.internal.memory.Allocator;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.Machine;
import io.rankwire.rdma.internal.transport.NearestFirst;
import io.rankwire.rdma.internal.transport.RdmaContract;
import io.rankwire.rdma.internal.verbs.AsyncEvent;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.FabricSpec;
import io.rankwire.spi.Lane;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import java.lang.ref.Reference;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The contract on two rails of an adaptively routed tree, where packets overtake each other. */
class SimTransportTest extends RdmaContract {
    private static final ArrayRegion BYTES = new ArrayRegion(new byte[1000], 1);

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

    @Test
    void everyCreditHasAReceiveWhileTheirOwnerComputes() throws Exception {
        subnet.quirks.lockableBytes = 4 << 20;
        connect(8);
        for (int peer = 1; peer < 8; peer++) send(peer, 0, 0, BYTES, 0, 8);
        until("the first frames", () -> ranks.get(0).frames.size() == 7);
        int sent = 0;
        for (int peer = 1; peer < 8; peer++) {
            while (sent < 1000 && ranks.get(peer).lane(0).send(0, 0, 0, BYTES, 0, 8) != Lane.FULL) sent++;
        }
        pass();
        assertThat(sent).isBetween(7, 7 * 32);
        assertThat(subnet.adapter(0, 0).receiverNotReady).isZero();
        int all = 7 + sent;
        until("the rest", () -> ranks.get(0).frames.size() == all);
    }

    @Test
    void aDeadConnectionGivesItsLastReceiveBack() throws Exception {
        greet();
        Adapter adapter = subnet.adapter(0, 0);
        var queue = adapter.queuePairs.values().iterator().next().responder.receives;
        int posted = queue.posted.size();
        breakTheLane();
        for (int polls = 0; polls < 3; polls++) ranks.get(0).transport.poll(ranks.get(0));
        assertThat(adapter.queuePairs).hasSize(1);
        assertThat(queue.posted).hasSize(posted);
    }

    @Test
    void aFailureNamesTheEventBehindIt() throws Exception {
        greet();
        subnet.adapter(0, 0).report(AsyncEvent.Type.PORT_ERR);
        breakTheLane();
        assertThat(ranks.get(0).breaks)
                .singleElement()
                .asString()
                .contains("IBV_WC_RETRY_EXC_ERR", "IBV_EVENT_PORT_ERR (the port went down");
    }

    @Test
    void aLaneThatFailsAtOneEndFailsAtTheOtherThoughThatOnlyReceives() throws Exception {
        settings = Map.of("RANKWIRE_HOST_TIMEOUT", "50ms");
        greet();
        breakTheLane();
        subnet.adapter(0, 0).silent = false;
        until("the other end's failure", () -> !ranks.get(1).breaks.isEmpty());
        assertThat(ranks.get(1).breaks).singleElement().asString().contains("rank 0", "IBV_WC_RETRY_EXC_ERR");
    }

    @Test
    void aRankThatWasGivenUpFindsOut() throws Exception {
        settings = Map.of("RANKWIRE_HOST_TIMEOUT", "50ms");
        greet();
        ranks.get(1).transport.disconnect(0);
        send(0, 1, 1, BYTES, 0, 8);
        until("the failure", () -> !ranks.get(0).breaks.isEmpty());
        assertThat(ranks.get(1).frames).hasSize(1);
    }

    @Test
    void keepAlivesNeedNothingOfAPausedPeer() throws Exception {
        settings = Map.of("RANKWIRE_HOST_TIMEOUT", "1ms");
        greet();
        for (int round = 0; round < 200; round++) {
            Thread.sleep(1);
            ranks.get(0).transport.arm();
            pass();
            ranks.get(0).transport.poll(ranks.get(0));
        }
        assertThat(ranks.get(0).transport.drained()).isTrue();
        assertThat(ranks.get(0).breaks).isEmpty();
        assertThat(subnet.adapter(2, 0).receiverNotReady).isZero();
    }

    @Test
    void aPortThatStaysDownEndsItsHellos() throws Exception {
        settings = Map.of("RANKWIRE_HOST_TIMEOUT", "100ms");
        connect(2);
        subnet.adapter(0, 0).silent = true;
        subnet.adapter(0, 0).report(AsyncEvent.Type.PORT_ERR);
        ranks.get(0).lane(1);
        until("the failure", () -> !ranks.get(0).breaks.isEmpty());
        assertThat(ranks.get(0).breaks)
                .singleElement()
                .asString()
                .contains("the port stays down", "IBV_EVENT_PORT_ERR");
    }

    @Test
    void aFailedAdapterBreaksEvenAnIdleLane() throws Exception {
        greet();
        subnet.adapter(0, 0).report(AsyncEvent.Type.DEVICE_FATAL);
        assertThat(ranks.get(0).transport.arm()).isZero();
        until("the failure", () -> !ranks.get(0).breaks.isEmpty());
        assertThat(ranks.get(0).breaks).singleElement().asString().contains("IBV_EVENT_DEVICE_FATAL");
    }

    @Test
    void anIdleRegistrationGivesWayToAQueuePair() throws Exception {
        subnet.quirks.lockableBytes = 32 << 20;
        connect(3);
        send(0, 1, 0, BYTES, 0, 8);
        var source = new SegmentRegion(Allocator.allocate(1 << 20));
        var target = new SegmentRegion(Allocator.allocate(1 << 20));
        long key = ranks.get(1).lane(0).remoteMemory().orElseThrow().expose(target, 0, 1 << 20);
        boolean[] moved = {false};
        ranks.get(0)
                .lane(1)
                .remoteMemory()
                .orElseThrow()
                .write(source, 0, 1 << 20, target.address(), key, (_, _, _) -> moved[0] = true);
        until("the write", () -> moved[0]);
        LockedMemory locked = subnet.adapter(0, 0)
                .queuePairs
                .values()
                .iterator()
                .next()
                .domain
                .device
                .locked();
        locked.pin("another library", locked.freeBytes());
        try {
            send(0, 2, 0, BYTES, 0, 8);
            until("the frame", () -> ranks.get(2).frames.size() == 1);
        } finally {
            Reference.reachabilityFence(source); // Or collecting it would make the room.
        }
        assertThat(ranks.get(0).breaks).isEmpty();
    }

    @Test
    void aRanksFirstPortIsTheNearestAndEqualsTakeTurns() throws Exception {
        connect(2);
        var cpus = List.of(new Machine.Cpu(0, 0, 0, 0), new Machine.Cpu(1, 0, 1, 1));
        var machine =
                new Machine(cpus, List.of(new Machine.Device("sim0", true, 0), new Machine.Device("sim1", true, 1)));
        List<Device> ports = subnet.open(1, 0, Settings.defaults());
        assertThat(NearestFirst.order(ports, machine, BitSet.valueOf(new long[] {1}), ranks.get(0)))
                .isEqualTo(ports);
        assertThat(NearestFirst.order(ports, machine, BitSet.valueOf(new long[] {2}), ranks.get(0)))
                .isEqualTo(ports.reversed());
        var secondOfHost = (TransportContext) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {TransportContext.class},
                (_, method, _) -> method.getName().equals("rank") ? 1 : 0);
        assertThat(NearestFirst.order(ports, machine, BitSet.valueOf(new long[] {3}), secondOfHost))
                .isEqualTo(ports.reversed());
    }

    private void breakTheLane() {
        subnet.adapter(0, 0).silent = true;
        send(0, 1, 0, BYTES, 0, 1000);
        until("the failure", () -> !ranks.get(0).breaks.isEmpty());
    }
}
