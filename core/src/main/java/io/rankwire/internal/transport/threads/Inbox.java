package io.rankwire.internal.transport.threads;

import io.rankwire.internal.memory.Raw;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import java.util.ArrayList;
import java.util.List;

/**
 * The frames on their way to one rank: many writers, which take turns, and one reader. One queue for each receiver,
 * rather than each pair, keeps 1,024 ranks affordable.
 *
 * <pre>
 * 0 sender (int)   4 payload bytes (int)   8, 16, 24 header words   32 payload, padded to a cache line
 * </pre>
 *
 * The write to {@code tail} publishes a record. One that starts near the end runs on into slack behind the ring.
 */
final class Inbox {
    private static final int HEADER = 32;
    private static final int BATCH = 32;

    private final long ring;
    private final int capacity;
    private final List<Runnable> waitingForRoom = new ArrayList<>();
    private volatile boolean roomWanted;
    private volatile long tail;
    private volatile long head;

    Inbox(long ring, int capacity) {
        this.ring = ring;
        this.capacity = capacity;
    }

    /** The memory that an inbox needs. */
    static long footprint(int capacity) {
        return capacity + largestPayload(capacity) + 4096L;
    }

    synchronized int offer(int sender, long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        if (!hasRoom()) return Lane.FULL;
        int taken = Math.min(bytes, largestPayload(capacity));
        long position = tail;
        long at = ring + (position & (capacity - 1));
        Raw.putInt(at, sender);
        Raw.putInt(at + 4, taken);
        Raw.putLong(at + 8, word0);
        Raw.putLong(at + 16, word1);
        Raw.putLong(at + 24, word2);
        if (taken > 0) payload.copyTo(offset, at + HEADER, taken);
        tail = position + Raw.align(HEADER + taken, Raw.CACHE_LINE);
        return taken;
    }

    int drain(FrameSink sink, boolean[] ignored) {
        int frames = 0;
        boolean more = true;
        for (long position = head; more && frames < BATCH && position != tail; frames++) {
            long at = ring + (position & (capacity - 1));
            int sender = Raw.getInt(at);
            int bytes = Raw.getInt(at + 4);
            more = ignored[sender]
                    || sink.onFrame(
                            sender,
                            Raw.getLong(at + 8),
                            Raw.getLong(at + 16),
                            Raw.getLong(at + 24),
                            at + HEADER,
                            bytes);
            position += Raw.align(HEADER + bytes, Raw.CACHE_LINE);
            head = position;
        }
        if (frames > 0 && roomWanted) announceRoom();
        return frames;
    }

    boolean isEmpty() {
        return head == tail;
    }

    /** Has {@code wake} run after the next drain, unless there is room already, which it returns. */
    synchronized boolean hasRoomOrElse(Runnable wake) {
        roomWanted = true;
        if (hasRoom()) return true;
        if (!waitingForRoom.contains(wake)) waitingForRoom.add(wake);
        return false;
    }

    private synchronized void announceRoom() {
        roomWanted = false;
        for (int i = 0; i < waitingForRoom.size(); i++) waitingForRoom.get(i).run();
        waitingForRoom.clear();
    }

    /** Whether any record fits, so that small frames cannot starve large ones. */
    private boolean hasRoom() {
        return tail - head + largestPayload(capacity) + Raw.CACHE_LINE <= capacity;
    }

    private static int largestPayload(int capacity) {
        return capacity / 8;
    }
}
