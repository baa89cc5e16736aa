package io.rankwire.simulator.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Span;
import io.rankwire.Traffic;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.job.HostedJob;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.transport.RdmaTransport;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.FabricSpec;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whole jobs on adapters as sites have them, a rank on each host, with a slow network to fall back on. */
class SiteTest {
    private Subnet fast = subnet("rails=2");
    private final Subnet slow = subnet("link=sdr,latency=20us");
    private boolean hasSlow = true;
    private Settings settings = Settings.defaults();

    @Test
    void virtualFunctionsGetARouteHeader() throws Exception {
        fast.quirks.routeHeaderRequired = true;
        assertThat(lanes(2)[0][1]).isEqualTo("fast/sim0:1 fast/sim1:1");
    }

    @Test
    void aLimitedMembershipIsPassedOver() throws Exception {
        fast.quirks.limitedFirstKey = true;
        assertThat(lanes(2)[0][1]).isEqualTo("fast/sim0:1 fast/sim1:1");
    }

    @Test
    void rocePortsArePairedBySubnetThoughTheHostsListThemInOtherOrders() throws Exception {
        fast.quirks.ipv4 = (host, rail) -> 10 << 24 | rail << 8 | host + 1;

        assertThat(lanes(2)[1][0]).isEqualTo("fast/sim0:1 fast/sim1:1");
    }

    @Test
    void routedRocePortsArePairedAlongTheirRails() throws Exception {
        fast.quirks.ipv4 = (host, rail) -> 10 << 24 | host << 16 | rail << 8 | 1;
        assertThat(lanes(2)[0][1]).isEqualTo("fast/sim0:1 fast/sim1:1");
    }

    @Test
    void aSilentRailIsDroppedAndAHostWithNoneTakesTheNextTransport() throws Exception {
        fast.adapter(1, 0).silent = true;
        fast.adapter(3, 0).silent = true;
        fast.adapter(3, 1).silent = true;
        assertThat(lanes(4)).isDeepEqualTo(new String[][] {
            {"", "fast/sim1:1", "fast/sim0:1 fast/sim1:1", "slow/sim0:1"},
            {"fast/sim1:1", "", "fast/sim1:1", "slow/sim0:1"},
            {"fast/sim0:1 fast/sim1:1", "fast/sim1:1", "", "slow/sim0:1"},
            {"slow/sim0:1", "slow/sim0:1", "slow/sim0:1", ""}
        });
    }

    @Test
    void withNothingToFallBackOnTheJoinFailsAndNamesThePorts() {
        fast = subnet("rails=1");
        fast.adapter(1, 0).silent = true;
        hasSlow = false;
        settings = settings.withAll(Map.of("RANKWIRE_HOST_TIMEOUT", "300ms"));
        assertThatThrownBy(() -> lanes(2))
                .hasMessageContaining("no lane in common")
                .hasMessageContaining("no answer at fe80:");
    }

    @Test
    void aHostWhosePortIsDownIsReachedByTheNextTransport() throws Exception {
        fast = subnet("fail=host1:switch0");
        assertThat(lanes(3)[0]).containsExactly("", "slow/sim0:1", "fast/sim0:1");
    }

    @Test
    void queuesCountAgainstTheLockedMemoryAndFarPeersTakeTheNextTransport() throws Exception {
        fast = subnet("rails=1");
        fast.quirks.lockableBytes = 2 << 20;
        List<String> first = Arrays.asList(lanes(16)[0]);
        assertThat(first.subList(1, 4)).containsOnly("fast/sim0:1");
        assertThat(first.subList(13, 16)).containsOnly("fast/sim0:1");
        assertThat(first.get(8)).isEqualTo("slow/sim0:1");
    }

    @Test
    void eightMebibytesServeFortyRanks() throws Exception {
        fast = subnet("rails=1");
        fast.quirks.lockableBytes = 8 << 20;
        hasSlow = false;
        assertThat(Arrays.asList(lanes(40)[0]).subList(1, 40)).containsOnly("fast/sim0:1");
    }

    private static Subnet subnet(String options) {
        return new Subnet(new Fabric(FabricSpec.parse("crossbar,hosts=40," + options, 1)));
    }

    /** Has all pairs exchange a checked message, and returns the lanes that carried it from each rank to each. */
    private String[][] lanes(int size) throws Exception {
        List<TransportProvider> providers = new ArrayList<>(List.of(new Provider("fast", 1, fast)));
        if (hasSlow) providers.add(new Provider("slow", 2, slow));
        Thread network = Thread.ofPlatform().daemon().start(this::runNetworks);
        try (var threads = Executors.newCachedThreadPool()) {
            List<Future<String[]>> results = new ArrayList<>();
            for (ThreadBootstrap rank : ThreadBootstrap.group(size, (_, _) -> {}))
                results.add(threads.submit(() -> runRank(onOwnMachine(rank), providers)));
            String[][] lanes = new String[size][];
            for (int rank = 0; rank < size; rank++)
                lanes[rank] = results.get(rank).get();
            return lanes;
        } finally {
            network.interrupt();
        }
    }

    private String[] runRank(Bootstrap bootstrap, List<TransportProvider> providers) {
        try (Job job = HostedJob.join(bootstrap, settings, providers, null)) {
            Communicator world = job.world();
            int size = world.size();
            int count = size <= 4 ? 1 << 19 : 20_000;
            Span out = job.allocate(DataType.INT, count);
            Span in = job.allocate(DataType.INT, count);
            Span.of(IntStream.range(0, count).map(i -> i ^ world.rank()).toArray())
                    .copyTo(out);
            int[] received = new int[count];
            for (int step = 1; step < size; step++) {
                int from = (world.rank() + size - step) % size;
                var sent = world.sendAsync(out, (world.rank() + step) % size, 0);
                world.recv(in, from, 0);
                sent.await();
                in.copyTo(Span.of(received));
                assertThat(IntStream.range(0, count).allMatch(i -> received[i] == (i ^ from)))
                        .isTrue();
            }
            String[] lanes = new String[size];
            Arrays.fill(lanes, "");
            for (Traffic traffic : job.traffic())
                lanes[traffic.peer()] =
                        String.join(" ", new TreeSet<>(traffic.bytesSentByLane().keySet()));
            world.barrier();
            return lanes;
        }
    }

    private void runNetworks() {
        for (; !Thread.interrupted(); LockSupport.parkNanos(20_000)) {
            for (Subnet subnet : List.of(fast, slow)) {
                while (subnet.nextNs() < Double.POSITIVE_INFINITY) subnet.advance(subnet.nextNs());
            }
        }
    }

    private static Bootstrap onOwnMachine(Bootstrap real) {
        return (Bootstrap) Proxy.newProxyInstance(
                Bootstrap.class.getClassLoader(), new Class<?>[] {Bootstrap.class}, (_, method, arguments) -> {
                    if (method.getName().equals("hostName")) return "host" + real.rank();
                    if (method.getName().equals("singleMachine")) return false;
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    /** Odd hosts list their ports backwards, as ranks on another socket do. */
    private record Provider(String name, int preference, Subnet subnet) implements TransportProvider {
        @Override
        public boolean confidential() {
            return true;
        }

        @Override
        public List<String> describe(Map<String, String> given) {
            return List.of();
        }

        @Override
        public Transport open(TransportContext context) throws TransportUnavailableException {
            List<Device> ports = subnet.open(context.rank(), context.rank(), Settings.defaults());
            return RdmaTransport.open(context, context.rank() % 2 == 0 ? ports : ports.reversed(), false);
        }
    }
}
