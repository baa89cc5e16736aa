package io.rankwire.internal.collective.exec;

import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Staged;
import io.rankwire.spi.Lane;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one step of a schedule behind the download, and the upload behind the step. A step goes through each of its ranges
 * from the front, so one number says how far it may go in all of them, and one how far it has come.
 */
final class StepProgress {
    static final long ALL = Long.MAX_VALUE;

    private final PiecewiseCopy download;

    /** What it reads or writes in the host's copies. In place, a download that came late would undo a write. */
    private final List<Range> ranges = new ArrayList<>(2);

    private long ready;
    private long arrivedWhenAsked = -1;

    /** Whether an upload waits for it. */
    boolean awaited;

    /** How many of the first bytes of each range it has written. */
    long done;

    private record Range(long start, long end) {}

    StepProgress(PiecewiseCopy download) {
        this.download = download;
    }

    void touches(long start, long end) {
        ranges.add(new Range(start, end));
    }

    /** How many of the first bytes of each range it may touch, or {@link #ALL}. A frame may end there. */
    long ready() {
        if (ready == ALL || arrivedWhenAsked == download.arrived()) return ready;
        arrivedWhenAsked = download.arrived();
        long least = ALL;
        for (Range range : ranges) {
            long missing = download.firstMissing(range.start + ready, range.end);
            if (missing < range.end) least = Math.min(least, (missing - range.start) & -Lane.CUT_BYTES);
        }
        ready = least;
        return least;
    }

    /** Has a send that was prepared just now hand over its bytes as they are downloaded. */
    void pace(Send send, Agenda agenda) {
        if (ready() < ALL) Staged.attach(send, new Source(send.region, send.offset), agenda);
    }

    /** Has a receive that was prepared just now hold its sender back, and tell what it has written. Its first window must be ready. */
    void pace(Receive receive, Agenda agenda) {
        if (ready() < ALL || (awaited && receive.bytes > 2 * Device.CHUNK_BYTES))
            Staged.attach(receive, new Target(receive.region, receive.offset), agenda);
    }

    private final class Source extends Device.Reader {
        private final Region region;
        private final long start;

        Source(Region region, long start) {
            this.region = region;
            this.start = start;
        }

        @Override
        public long fetch(long position, long end) {
            return Math.min(end, ready()) - position;
        }

        @Override
        public void copyTo(long offset, long address, long bytes) {
            region.copyTo(start + offset, address, bytes);
        }

        @Override
        public @Nullable RuntimeException failure() {
            return download.failure();
        }

        @Override
        public void close() {}
    }

    private final class Target extends Device.Writer {
        private final Region region;
        private final long start;
        private long bytes;

        /** How much of each chunk has come. Rails overtake each other. */
        private int[] filled = {};

        Target(Region region, long start) {
            this.region = region;
            this.start = start;
        }

        @Override
        public void expect(long total) {
            bytes = total;
            filled = new int[Math.toIntExact(Math.ceilDiv(total, Device.CHUNK_BYTES))];
        }

        @Override
        public void copyFrom(long offset, long address, long length) {
            // Only a receive that has failed lets its sender run ahead.
            if (offset + length > ready()) return;
            region.copyFrom(start + offset, address, length);
            for (long at = offset, end = offset + length; at < end; ) {
                int chunk = (int) (at / Device.CHUNK_BYTES);
                long next = Math.min(end, (chunk + 1L) * Device.CHUNK_BYTES);
                filled[chunk] += (int) (next - at);
                at = next;
            }
            while (done < bytes && filled[(int) (done / Device.CHUNK_BYTES)] == nextChunkBytes())
                done += nextChunkBytes();
        }

        /** The sender may go a window past this. */
        @Override
        public long store() {
            return Math.min(done, ready() - Device.WINDOW_BYTES);
        }

        @Override
        public @Nullable RuntimeException failure() {
            return download.failure();
        }

        @Override
        public void close() {}

        private long nextChunkBytes() {
            return Math.min(Device.CHUNK_BYTES, bytes - done);
        }
    }
}
