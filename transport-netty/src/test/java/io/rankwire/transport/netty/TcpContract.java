package io.rankwire.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.SegmentRegion;
import io.rankwire.spi.Endpoint;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The shared contract, and what TCP promises besides, for one kind of socket. */
abstract class TcpContract extends TransportContract {
    private final boolean epoll;
    private final Map<String, String> settings = new HashMap<>();
    private Relay relay;

    TcpContract(boolean epoll, boolean tls) {
        this.epoll = epoll;
        settings.put("RANKWIRE_TLS", Boolean.toString(tls));
    }

    boolean allowsBoringSsl(int rank) {
        return true;
    }

    @Override
    protected Map<String, String> settings() {
        return settings;
    }

    @Override
    protected boolean hasRemoteMemory() {
        return true;
    }

    @Override
    protected TransportProvider provider(int size) {
        return new TransportProvider() {
            @Override
            public String name() {
                return "tcp";
            }

            @Override
            public int preference() {
                return 0;
            }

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
                Transport transport = TcpTransport.open(context, epoll, allowsBoringSsl(context.rank()));
                return relay == null ? transport : relay.before(transport);
            }
        };
    }

    @Test
    void aClosedPeerBreaksTheLaneBehindItsFrames() throws Exception {
        greet();
        send(0, 1, 1, new ArrayRegion(new byte[9], 1), 0, 9);
        ranks.get(0).close();
        until("the break", () -> !ranks.get(1).breaks.isEmpty());
        assertThat(ranks.get(1).frames).hasSize(2);
        assertThat(ranks.get(1).breaks).singleElement().asString().startsWith("0: tcp to 127.0.0.1");
    }

    /** The clocks stand still, so no attempt is ever repeated. */
    @Test
    void ofTwoCallsThatCrossOneIsAcceptedInWhateverOrderTheEndsRun() throws Exception {
        var turns = new Random(1);
        for (int round = 0; round < 30; round++) {
            connect(2);
            long nowNs = System.nanoTime();
            for (Endpoint rank : ranks) {
                rank.clock = () -> nowNs;
                rank.lane(1 - rank.rank());
            }
            for (int turn = 0; turn < 20; turn++) {
                Endpoint rank = ranks.get(turns.nextInt(2));
                rank.transport.poll(rank);
            }
            send(0, 1, round, new ArrayRegion(new byte[9], 1), 0, 9);
            until("the frame", () -> ranks.get(1).frames.size() == 1);
            assertThat(ranks.get(0).lane(1).resumptions()).isZero();
            ranks.forEach(Endpoint::close);
            ranks.clear();
        }
    }

    @AfterEach
    void closeRelay() {
        if (relay != null) relay.close();
    }

    @Test
    @Timeout(60)
    void aJobLosesNothingWhereverItsConnectionsAreReset() {
        relay = new Relay();
        relay.maxBytes = 1 << 20;
        runJob(2, TcpContract::exchangeEverySize);
        assertThat(relay.resets).hasValueGreaterThan(5);
    }

    private static void exchangeEverySize(Communicator world) {
        var sizes = new Random(1);
        int other = 1 - world.rank();
        for (int round = 0; round < 60; round++) {
            int bytes = sizes.nextInt(round % 6 < 2 ? 1 << 20 : 1 << sizes.nextInt(18));
            Span out = pattern(bytes, 2 * round + world.rank(), round % 2 == 0);
            Span in = pattern(bytes, -1, round % 2 == 0);
            world.sendRecv(out, other, in, other, 0);
            out.segment().fill((byte) 0); // What is sent again must not come from here.
            assertThat(in.segment()
                            .mismatch(pattern(bytes, 2 * round + other, true).segment()))
                    .as("round %d", round)
                    .isEqualTo(-1);
        }
    }

    private static Span pattern(int bytes, int seed, boolean onHeap) {
        byte[] data = new byte[bytes];
        new Random(seed).nextBytes(data);
        return onHeap
                ? Span.of(data)
                : Span.of(Arena.ofAuto().allocate(bytes).copyFrom(MemorySegment.ofArray(data)), DataType.BYTE);
    }

    @Test
    void withoutAcknowledgementsALaneFillsUpAndThenSendsAllAgain() throws Exception {
        relay = new Relay();
        greet();
        relay.swallows = true;
        var payload = new ArrayRegion(new byte[4000], 1);
        Lane lane = ranks.get(0).lane(1);
        long[] next = {1};
        int[] refusals = {0};
        until("a full lane", () -> {
            if (lane.send(next[0], 0, 0, payload, 0, 4000) == Lane.FULL) refusals[0]++;
            else next[0]++;
            assertThat(4000 * next[0]).isLessThanOrEqualTo(8 << 20);
            return 4000 * next[0] > 7 << 20 && refusals[0] > 2000;
        });
        assertThat(ranks.get(0).transport.drained()).isFalse();
        relay.resetAll();
        relay.swallows = false;
        until("all frames", () -> ranks.get(1).frames.size() >= next[0]);
        assertThat(ranks.get(1).frames.stream().map(Endpoint.Frame::word0).toList())
                .isEqualTo(LongStream.range(0, next[0]).boxed().toList());
        assertThat(lane.resumptions()).isPositive();
        assertThat(ranks).allMatch(rank -> rank.breaks.isEmpty());
    }

    @Test
    void aRemoteWriteCompletesOnlyOnceThePeerHasIt() throws Exception {
        relay = new Relay();
        greet();
        var source = new SegmentRegion(Arena.ofAuto().allocate(50_000).fill((byte) 7));
        var target = new SegmentRegion(Arena.ofAuto().allocate(50_000));
        long key = ranks.get(1).lane(0).remoteMemory().orElseThrow().expose(target, 0, 50_000);
        RemoteMemory memory = ranks.get(0).lane(1).remoteMemory().orElseThrow();
        List<Long> mismatches = new ArrayList<>();
        relay.swallows = true;
        assertThat(memory.write(
                        source,
                        0,
                        50_000,
                        target.address(),
                        key,
                        (_, _, _) -> mismatches.add(target.segment().mismatch(source.segment()))))
                .isEqualTo(50_000);
        relay.resetAll();
        relay.swallows = false;
        until("the completion", () -> !mismatches.isEmpty());
        assertThat(mismatches).containsExactly(-1L);
    }

    @Test
    void aRankThatWasGivenUpIsToldSoWhenItComesBack() throws Exception {
        relay = new Relay();
        greet();
        relay.swallows = true;
        send(0, 1, 1, new ArrayRegion(new byte[9], 1), 0, 9);
        relay.resetAll();
        ranks.get(1).transport.disconnect(0);
        relay.swallows = false;
        until("the news", () -> !ranks.get(0).breaks.isEmpty());
        assertThat(ranks.get(0).breaks).singleElement().asString().endsWith("the peer has given up on this rank");
        assertThat(ranks.get(1).frames).hasSize(1);
    }

    @Test
    void aLaneThatCannotBeResumedBreaksOnBothEnds() throws Exception {
        settings.put("RANKWIRE_HOST_TIMEOUT", "100ms");
        relay = new Relay();
        greet();
        relay.close();
        until("the breaks", () -> ranks.stream().noneMatch(rank -> rank.breaks.isEmpty()));
        for (Endpoint rank : ranks)
            assertThat(rank.breaks).singleElement().asString().contains("cannot connect again");
    }

    @Test
    void strangersAreDroppedAndCannotKeepARankOut() throws Exception {
        connect(2);
        List<SocketChannel> strangers = new ArrayList<>();
        try {
            for (int i = 0; i < Connector.MAX_UNPROVED + 10; i++) strangers.add(callRankOne());
            for (SocketChannel oldest : strangers.subList(0, 10)) until("the oldest to go", () -> isDropped(oldest));
            byte[] noise = new byte[40_000];
            new Random(1).nextBytes(noise);
            noise[0] = settings.get("RANKWIRE_TLS").equals("true") ? Opening.ENCRYPTED : Opening.PLAIN;
            strangers.getLast().write(ByteBuffer.wrap(noise));
            until("the babbler to go", () -> isDropped(strangers.getLast()));
            send(0, 1, 0, new ArrayRegion(new byte[9], 1), 0, 9);
            until("the frame", () -> ranks.get(1).frames.size() == 1);
            assertThat(ranks.get(1).breaks).isEmpty();
        } finally {
            for (SocketChannel stranger : strangers) stranger.close();
        }
    }

    @Test
    void aSilentStrangerIsTimedOut() throws Exception {
        settings.put("RANKWIRE_HOST_TIMEOUT", "100ms");
        connect(2);
        try (SocketChannel stranger = callRankOne()) {
            until("the stranger to go", () -> isDropped(stranger));
        }
        assertThat(ranks.get(1).breaks).isEmpty();
    }

    int portOfRankOne() {
        return Short.toUnsignedInt(
                ByteBuffer.wrap(ranks.get(1).transport.address()).getShort(1));
    }

    private SocketChannel callRankOne() throws IOException {
        var channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), portOfRankOne()));
        channel.configureBlocking(false);
        ranks.get(1).transport.poll(ranks.get(1));
        return channel;
    }

    private static boolean isDropped(SocketChannel stranger) {
        try {
            return stranger.read(ByteBuffer.allocate(256)) < 0;
        } catch (IOException reset) {
            return true;
        }
    }

    @Test
    void theRanksOfAJvmShareOneThreadWhichEndsWithTheLast() throws Exception {
        connect(5);
        assertThat(watcherThreads()).isOne();
        for (int rank = 1; rank < 5; rank++) ranks.get(rank).close();
        assertThat(watcherThreads()).isOne();
        ranks.get(0).close();
        assertThat(watcherThreads()).isZero();
    }

    private static long watcherThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("rankwire.*watcher"))
                .count();
    }
}
