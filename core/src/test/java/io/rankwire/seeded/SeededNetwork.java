package io.rankwire.seeded;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Sibling;
import io.rankwire.internal.transport.Staging;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.LaneCost;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;

/** Lanes that delay frames, overtake each other, cut payloads and run full, and that lose what a dying rank sent last. */
final class SeededNetwork implements TransportProvider, AutoCloseable {
    private final SeededClock clock;
    private final SplittableRandom random;
    private final int size;
    private final int ranksPerHost;
    private final int rails;
    private final int capacity;
    private final int longestPayload;
    private final Pipe[][][] pipes;
    private final End[] ends;
    private final long segments;
    private final boolean sharesHeap;
    private final long segmentBytes;
    private final long scratch = NativeHeap.allocateZeroed(64 << 10);
    private final BitSet dead = new BitSet();

    /** Hears of the sender before each frame. */
    IntConsumer beforeSend = _ -> {};

    /** Hears of the receiver once a frame has left its pipe, and before it is delivered. */
    IntConsumer beforeDelivery = _ -> {};

    /** Of all frames and their times. */
    long digest;

    /** The two ends of a cut hear of it up to this much apart. */
    long skewNs;

    private record Packet(long word0, long word1, long word2, MemorySegment payload, long dueNs) {}

    SeededNetwork(SeededClock clock, SplittableRandom random, int size, int ranksPerHost, boolean commonMemory) {
        this.ranksPerHost = ranksPerHost;
        this.clock = clock;
        this.random = random;
        this.size = size;
        rails = commonMemory ? 1 : random.nextInt(1, 4);
        capacity = 1 << random.nextInt(6);
        longestPayload = 512 << random.nextInt(7);
        segmentBytes = CommonMemory.segmentBytes(
                1, CommonMemory.CONTROL_BLOCKS, Staging.USUAL); // The fewer ranks a host has, the larger they are.
        segments = commonMemory ? NativeHeap.allocateZeroed(4096 + size * segmentBytes) : 0;
        ends = new End[size];
        sharesHeap = commonMemory && random.nextBoolean();
        pipes = new Pipe[size][size][rails];
        for (int from = 0; from < size; from++) {
            for (int to = 0; to < size; to++) {
                for (int rail = 0; rail < rails; rail++) pipes[from][to][rail] = new Pipe(from, to);
            }
        }
    }

    void kill(int rank) {
        dead.set(rank);
        for (Pipe[] toPeer : pipes[rank]) {
            for (Pipe pipe : toPeer) {
                for (int lost = random.nextInt(pipe.packets.size() + 1); lost > 0; lost--) pipe.packets.removeLast();
            }
        }
    }

    /** Resets one rail between two ranks. Each end hears of it in its own time. */
    void cut(int one, int other) {
        cut(one, other, random.nextInt(rails));
    }

    /** Resets all rails between some ranks and the rest. */
    void partition(BitSet side) {
        for (int one = side.nextSetBit(0); one >= 0; one = side.nextSetBit(one + 1)) {
            for (int other = side.nextClearBit(0); other < size; other = side.nextClearBit(other + 1)) {
                for (int rail = 0; rail < rails; rail++) cut(one, other, rail);
            }
        }
    }

    private void cut(int one, int other, int rail) {
        for (Pipe pipe : List.of(pipes[one][other][rail], pipes[other][one][rail])) {
            pipe.cut = true;
            pipe.packets.clear();
            clock.after(clock.delayNs() + (skewNs == 0 ? 0 : random.nextLong(skewNs)), () -> {
                ends[pipe.to].broken.add(pipe.from);
                ends[pipe.to].context.wake();
            });
        }
    }

    @Override
    public String name() {
        return "seeded";
    }

    @Override
    public int preference() {
        return 1;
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
    public Transport open(TransportContext context) {
        ends[context.rank()] = segments == 0 ? new End(context) : new SharingEnd(context);
        return ends[context.rank()];
    }

    @Override
    public void close() {
        NativeHeap.free(scratch);
        if (segments != 0) NativeHeap.free(segments);
    }

    private final class Pipe implements Lane {
        final ArrayDeque<Packet> packets = new ArrayDeque<>();
        final int from;
        final int to;
        boolean cut;

        Pipe(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
            if (packets.size() == capacity && !ends[to].closed) return FULL;
            beforeSend.accept(from);
            int room = random.nextInt(8, longestPayload / CUT_BYTES + 1) * CUT_BYTES;
            int taken = Math.min(bytes, room);
            if (dead.get(from) || cut || ends[to].closed) return taken;
            payload.copyTo(offset, scratch, taken);
            var copy = MemorySegment.ofArray(Raw.ALL.asSlice(scratch, taken).toArray(ValueLayout.JAVA_BYTE));
            long delayNs = clock.delayNs();
            packets.add(new Packet(word0, word1, word2, copy, clock.nanoTime() + delayNs));
            digest = digest * 31 + word0 + word1 + taken + to + clock.nanoTime();
            clock.after(delayNs, ends[to]::wakeIfArmed);
            return taken;
        }

        boolean hasArrival() {
            return !packets.isEmpty() && packets.peek().dueNs <= clock.nanoTime();
        }
    }

    private class End implements Transport {
        final TransportContext context;
        final Queue<Integer> broken = new ArrayDeque<>();
        final BitSet disconnected = new BitSet();
        final long inbox = NativeHeap.allocateZeroed(64 << 10);
        boolean armed;
        boolean closed;

        End(TransportContext context) {
            this.context = context;
        }

        void wakeIfArmed() {
            if (armed) context.wake();
        }

        @Override
        public byte[] address() {
            return new byte[1];
        }

        @Override
        public void meet(List<byte[]> addresses) {}

        @Override
        public List<LaneCost> reach(int peer) {
            return Collections.nCopies(
                    rails,
                    new LaneCost(
                            segments != 0 && peer / ranksPerHost == context.rank() / ranksPerHost ? 200 : 5000,
                            100,
                            5,
                            ""));
        }

        @Override
        public Lane open(int peer, int rail) {
            return pipes[context.rank()][peer][rail];
        }

        @Override
        public int poll(FrameSink sink) {
            int work = 0;
            for (int turn = 0, first = random.nextInt(size); turn < size; turn++) {
                int peer = (first + turn) % size;
                for (Pipe pipe : pipes[peer][context.rank()]) {
                    for (boolean more = true; more && !disconnected.get(peer) && pipe.hasArrival(); work++) {
                        if (pipe.packets.size() == capacity) ends[peer].wakeIfArmed();
                        Packet packet = pipe.packets.remove();
                        beforeDelivery.accept(context.rank());
                        int bytes = (int) packet.payload.byteSize();
                        Raw.ALL.asSlice(inbox, bytes).copyFrom(packet.payload);
                        more = sink.onFrame(peer, packet.word0, packet.word1, packet.word2, inbox, bytes);
                    }
                }
            }
            for (; !broken.isEmpty(); work++) sink.onBroken(broken.remove(), "reset");
            return work;
        }

        @Override
        public long arm() {
            armed = true;
            for (int peer = 0; peer < size; peer++) {
                for (Pipe pipe : pipes[peer][context.rank()]) {
                    if (pipe.hasArrival() && !disconnected.get(peer)) return 0;
                }
            }
            return broken.isEmpty() ? UNTIL_WOKEN : 0;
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
            closed = true;
            NativeHeap.free(inbox);
            for (End other : ends) {
                if (other != null) other.wakeIfArmed();
            }
        }
    }

    private final class SharingEnd extends End implements CommonMemory {
        private final int firstOnHost;
        private final Sibling sibling = new Sibling(ranksPerHost);

        SharingEnd(TransportContext context) {
            super(context);
            firstOnHost = context.rank() / ranksPerHost * ranksPerHost;
        }

        @Override
        public int ranks() {
            return Math.min(ranksPerHost, size - firstOnHost);
        }

        @Override
        public int indexOf(int rank) {
            return rank >= firstOnHost && rank < firstOnHost + ranks() ? rank - firstOnHost : -1;
        }

        @Override
        public long segment(int index) {
            return Raw.align(segments, 4096) + (firstOnHost + index) * segmentBytes;
        }

        @Override
        public Staging staging() {
            return Staging.USUAL;
        }

        @Override
        public int controlBlocks() {
            return CONTROL_BLOCKS;
        }

        @Override
        public Sibling sibling(int index) {
            return sharesHeap ? ((SharingEnd) ends[firstOnHost + index]).sibling : null;
        }

        @Override
        public void wake(int index) {
            ends[firstOnHost + index].wakeIfArmed();
        }
    }
}
