package io.rankwire.internal.control;

import static java.util.Objects.requireNonNull;

import io.rankwire.internal.control.Frame.Kind;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What lets one end of a {@link Link} go on over a new one: how many frames it has received, and the latest that it has
 * sent. Each end tells the other its count in a {@code RESUME} frame, and repeats what that lacks. Frames are few, so the
 * latest are simply kept, and none is acknowledged. Not thread-safe.
 */
public final class Replay {
    private static final int MAX_FRAMES = 512;

    /** Beyond this only the last few frames are kept. */
    private static final int MAX_BYTES = 4 << 20;

    private static final int ALWAYS_KEPT = 2;

    private final @Nullable Frame[] kept = new Frame[MAX_FRAMES];
    private long oldest;
    private long sent;
    private long keptBytes;
    private long received;

    /** Notes a frame, whether or not it has left. Allocates nothing. */
    public void sent(Frame frame) {
        keptBytes += frame.body().length;
        while (sent - oldest == MAX_FRAMES || (keptBytes > MAX_BYTES && sent - oldest >= ALWAYS_KEPT)) {
            int slot = (int) (oldest++ % MAX_FRAMES);
            Frame dropped = kept[slot];
            if (dropped != null) keptBytes -= dropped.body().length;
            kept[slot] = null;
        }
        kept[(int) (sent++ % MAX_FRAMES)] = frame;
    }

    public void received() {
        received++;
    }

    /** This end's {@code RESUME} frame. {@code name} tells the link from that of any other process with the rank. */
    public Frame resume(int rank, long name) {
        return new Frame(
                Kind.RESUME,
                rank,
                1,
                ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(received)
                        .putLong(name)
                        .array());
    }

    static long countIn(Frame resume) {
        return ByteBuffer.wrap(resume.body()).getLong();
    }

    public static long nameIn(Frame resume) {
        return ByteBuffer.wrap(resume.body()).getLong(Long.BYTES);
    }

    /** Whether all that the other end lacks is still kept. */
    public boolean covers(Frame theirs) {
        return countIn(theirs) >= oldest && countIn(theirs) <= sent;
    }

    /** Sends what the other end lacks. */
    public void repeat(Frame theirs, Consumer<Frame> link) {
        for (long number = countIn(theirs); number < sent; number++)
            link.accept(requireNonNull(kept[(int) (number % MAX_FRAMES)]));
    }
}
