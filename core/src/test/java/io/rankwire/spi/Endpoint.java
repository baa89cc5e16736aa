package io.rankwire.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rankwire.internal.memory.Raw;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/** One rank of the contract suite: a transport, its context, and all that it has delivered. */
public final class Endpoint implements TransportContext, FrameSink {
    public record Frame(int peer, long word0, long word1, long word2, Payload payload) {}

    /** Wraps the bytes so that frames print briefly. */
    public static final class Payload {
        public final byte[] bytes;

        Payload(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public String toString() {
            return bytes.length + " bytes";
        }
    }

    public final List<Frame> frames = new ArrayList<>();
    public final List<String> breaks = new ArrayList<>();
    public final Semaphore wakes = new Semaphore(0);
    public Transport transport;
    public boolean closed;
    public LongSupplier clock = System::nanoTime;

    private final int rank;
    private final int size;
    private final boolean sameHost;
    private final Map<String, String> settings;
    private final Map<Integer, Lane> lanes = new HashMap<>();

    Endpoint(int rank, int size, boolean sameHost, Map<String, String> settings) {
        this.rank = rank;
        this.size = size;
        this.sameHost = sameHost;
        this.settings = settings;
    }

    public Lane lane(int peer) {
        return lanes.computeIfAbsent(peer, _ -> transport.open(peer, 0));
    }

    public void close() {
        if (!closed) transport.close();
        closed = true;
    }

    @Override
    public boolean onFrame(int peer, long word0, long word1, long word2, long address, int bytes) {
        byte[] payload =
                bytes == 0 ? new byte[0] : Raw.ALL.asSlice(address, bytes).toArray(JAVA_BYTE);
        frames.add(new Frame(peer, word0, word1, word2, new Payload(payload)));
        return frames.size() % 7 != 0; // A pause must lose nothing.
    }

    @Override
    public void onBroken(int peer, String reason) {
        breaks.add(peer + ": " + reason);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int hostOf(int other) {
        return sameHost ? 0 : other;
    }

    @Override
    public boolean singleMachine() {
        return true;
    }

    @Override
    public boolean oversubscribed() {
        return false;
    }

    @Override
    public byte[] secret() {
        byte[] secret = new byte[32];
        secret[7] = 42;
        return secret;
    }

    @Override
    public Map<String, String> settings() {
        return settings;
    }

    @Override
    public long nanoTime() {
        return clock.getAsLong();
    }

    @Override
    public void wake() {
        wakes.release();
    }
}
