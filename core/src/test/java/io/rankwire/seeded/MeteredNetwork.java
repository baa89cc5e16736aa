package io.rankwire.seeded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.internal.control.SimulatedHosts.Meter;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.LaneCost;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * Stands in for the transports of a cluster without RDMA, and counts their frames. Its addresses have the length and the
 * variety of the real ones. One rank runs at a time.
 */
final class MeteredNetwork implements AutoCloseable {
    private static final int HEADER_BYTES = 3 * Long.BYTES;
    private static final List<LaneCost> WITHIN = List.of(new LaneCost(150, 40, 10, ""));
    private static final List<LaneCost> BETWEEN = List.of(new LaneCost(20_000, 3_000, 2, "eth0"));

    private final int ranksPerHost;
    private final Meter meter;
    private final End[] shm;
    private final End[] tcp;
    private final BitSet dead = new BitSet();
    /** By rank: the frames that it has sent. */
    final int[] sent;

    private final long outgoing = NativeHeap.allocateZeroed(Lane.WHOLE_BYTES);
    private final long incoming = NativeHeap.allocateZeroed(Lane.WHOLE_BYTES);

    @SuppressWarnings("ArrayRecordComponent")
    private record Packet(int from, long word0, long word1, long word2, byte[] payload) {}

    MeteredNetwork(int size, int ranksPerHost, Meter meter) {
        this.ranksPerHost = ranksPerHost;
        this.meter = meter;
        shm = new End[size];
        tcp = new End[size];
        sent = new int[size];
    }

    List<TransportProvider> providers() {
        return List.of(new Provider("shm", 1, shm), new Provider("rdma", 2, null), new Provider("tcp", 3, tcp));
    }

    void kill(int rank) {
        dead.set(rank);
    }

    @Override
    public void close() {
        NativeHeap.free(outgoing);
        NativeHeap.free(incoming);
    }

    private final class Provider implements TransportProvider {
        private final String name;
        private final int preference;
        private final End[] ends;

        Provider(String name, int preference, End[] ends) {
            this.name = name;
            this.preference = preference;
            this.ends = ends;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public int preference() {
            return preference;
        }

        @Override
        public boolean confidential() {
            return true;
        }

        @Override
        public List<String> describe(Map<String, String> settings) {
            return List.of();
        }

        @Override
        public Transport open(TransportContext context) throws TransportUnavailableException {
            if (ends == null) throw new TransportUnavailableException("this host has no device");
            ends[context.rank()] = new End(context, ends, name.equals("tcp"));
            return ends[context.rank()];
        }
    }

    private final class End implements Transport {
        private final int rank;
        private final End[] ends;
        private final boolean betweenHosts;
        private final ArrayDeque<Packet> packets = new ArrayDeque<>();
        private final BitSet disconnected = new BitSet();
        private TransportContext context;
        private boolean armed;

        End(TransportContext context, End[] ends, boolean betweenHosts) {
            this.betweenHosts = betweenHosts;
            this.context = context;
            this.rank = context.rank();
            this.ends = ends;
        }

        @Override
        public byte[] address() {
            var own = new SplittableRandom(rank);
            var host = new SplittableRandom(-1 - rank / ranksPerHost);
            if (!betweenHosts) {
                // A process id, an address, a random token, a namespace, and the first rank's path.
                byte[] path =
                        (rank % ranksPerHost == 0 ? "/proc/" + host.nextInt(1 << 22) + "/fd/9" : "").getBytes(UTF_8);
                return ByteBuffer.allocate(28 + path.length)
                        .putInt(own.nextInt(1 << 22))
                        .putLong(own.nextLong(1L << 47))
                        .putLong(own.nextLong())
                        .putLong(4026531836L)
                        .put(path)
                        .array();
            }
            // A port, the machine's identity, and one interface.
            byte[] machine = (new UUID(host.nextLong(), host.nextLong()) + "/net:[4026531840]").getBytes(UTF_8);
            return ByteBuffer.allocate(30 + machine.length)
                    .putInt(own.nextInt(32768, 61000))
                    .put(machine)
                    .putInt(rank / ranksPerHost)
                    .array();
        }

        @Override
        public void meet(List<byte[]> addresses) {}

        @Override
        public List<LaneCost> reach(int peer) {
            return betweenHosts ? BETWEEN : peer / ranksPerHost == rank / ranksPerHost ? WITHIN : List.of();
        }

        @Override
        public Lane open(int peer, int rail) {
            return (word0, word1, word2, payload, offset, bytes) ->
                    send(ends[peer], word0, word1, word2, payload, offset, bytes);
        }

        private int send(End to, long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
            int taken = bytes <= Lane.WHOLE_BYTES ? bytes : Lane.WHOLE_BYTES / Lane.CUT_BYTES * Lane.CUT_BYTES;
            if (dead.get(rank)) return taken;
            meter.count(betweenHosts, HEADER_BYTES + taken);
            sent[rank]++;
            if (to.context == null) return taken;
            payload.copyTo(offset, outgoing, taken);
            to.packets.add(new Packet(
                    rank, word0, word1, word2, Raw.ALL.asSlice(outgoing, taken).toArray(ValueLayout.JAVA_BYTE)));
            if (to.armed) to.context.wake();
            return taken;
        }

        @Override
        public int poll(FrameSink sink) {
            int work = 0;
            for (boolean more = true; more && !packets.isEmpty(); work++) {
                Packet packet = packets.remove();
                if (disconnected.get(packet.from)) continue;
                Raw.ALL.asSlice(incoming, packet.payload.length).copyFrom(MemorySegment.ofArray(packet.payload));
                more = sink.onFrame(
                        packet.from, packet.word0, packet.word1, packet.word2, incoming, packet.payload.length);
            }
            return work;
        }

        @Override
        public long arm() {
            armed = true;
            return packets.isEmpty() ? UNTIL_WOKEN : 0;
        }

        @Override
        public void disarm() {
            armed = false;
        }

        @Override
        public void disconnect(int peer) {
            disconnected.set(peer);
        }

        @Override
        public void close() {
            context = null;
        }
    }
}
