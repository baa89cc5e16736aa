package io.rankwire.internal.transport.endpoint;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.transport.Route;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One lane to a peer, opened on first use, with the control frames that wait for room on it. */
public final class Rail {
    private final Route route;
    private final int peer;
    private final ArrayDeque<Frame> waiting = new ArrayDeque<>(0);
    private @Nullable Lane lane;
    private @Nullable RemoteMemory remoteMemory;
    private boolean remoteMemoryKnown;

    /** Of messages, without headers. */
    public long bytesSent;

    private static final class Frame {
        final long[] words;
        final Region payload;
        final int bytes;

        Frame(long[] words, Region payload, int bytes) {
            this.words = words;
            this.payload = payload;
            this.bytes = bytes;
        }
    }

    Rail(Route route, int peer) {
        this.route = route;
        this.peer = peer;
    }

    public String label() {
        return route.label();
    }

    public boolean isOpen() {
        return lane != null;
    }

    public Lane lane() {
        Lane open = lane;
        if (open == null) lane = open = route.transport().open(peer, route.rail());
        return open;
    }

    public @Nullable RemoteMemory remoteMemory() {
        if (!remoteMemoryKnown) {
            remoteMemory = lane().remoteMemory().orElse(null);
            remoteMemoryKnown = true;
        }
        return remoteMemory;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean owns(RemoteMemory memory) {
        return remoteMemory == memory;
    }

    /** Sends a control frame or keeps it for {@link #flush}. Returns whether it has gone. */
    public boolean control(int kind, long word1, long word2, RawRegion payload, int bytes) {
        if (waiting.isEmpty() && lane().send(kind, word1, word2, payload, 0, bytes) != Lane.FULL) return true;
        Region copy = new ArrayRegion(new byte[bytes], 1);
        copy.copyFrom(0, payload.address(), bytes);
        waiting.add(new Frame(new long[] {kind, word1, word2}, copy, bytes));
        return false;
    }

    public int flush() {
        int sent = 0;
        for (Frame frame = waiting.peek(); frame != null; frame = waiting.peek(), sent++) {
            long[] words = frame.words;
            if (lane().send(words[0], words[1], words[2], frame.payload, 0, frame.bytes) == Lane.FULL) break;
            waiting.remove();
        }
        return sent;
    }

    public boolean isFlushed() {
        return waiting.isEmpty();
    }

    public void discard() {
        waiting.clear();
    }
}
