package io.rankwire.transport.netty;

import io.rankwire.spi.Buffer;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.transport.netty.Chunks.Chunk;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one lane's stream that the peer has not acknowledged. A position counts bytes from the lane's first.
 *
 * <pre>
 *  acknowledged             sent                      end
 *       | with the connection |  not yet handed over   |
 * </pre>
 *
 * Frames are made in a chain of chunks, and leave from there. The payload of a remote write is a {@link Loan}, which
 * takes positions but no room. A new connection moves {@code sent} back to where the peer says that it stands.
 */
@SuppressWarnings({"NullAway", "ReferenceEquality"}) // There is a chunk for as long as there are bytes.
final class ReplayBuffer {
    /** For all chunks. Linux lets a socket have 4 MiB in flight, and a frame may fill only half of its chunk. */
    static final int LIMIT_BYTES = 8 << 20;

    /** Kept for the lane's own frames, or two ends with full buffers could not acknowledge each other. */
    private static final int RESERVED_BYTES = Chunks.MIN_BYTES;

    /** Keeps what is unacknowledged far below the 2 GiB that a header's 32 bits can tell apart. */
    private static final int MAX_LOANS = 64;

    /** A position, with its place in the chunks and the first loan that ends after it. */
    static final class Cursor {
        long position;

        /** It is at the end of no chunk but the last. */
        Chunk chunk;

        int offset;
        Loan loan;

        void advance(long bytes) {
            long target = position + bytes;
            while (position < target) {
                if (loan != null && position >= loan.start) {
                    position = Math.min(target, loan.end);
                    if (position == loan.end) loan = loan.next;
                } else {
                    long stop = loan == null ? target : Math.min(target, loan.start);
                    int step = (int) Math.min(stop - position, chunk.filled - offset);
                    position += step;
                    offset += step;
                    leaveFinishedChunk();
                }
            }
        }

        private void leaveFinishedChunk() {
            if (offset < chunk.filled || chunk.next == null) return;
            chunk = chunk.next;
            offset = 0;
        }
    }

    final Cursor sent = new Cursor();
    private final Cursor acknowledged = new Cursor();
    private final Chunks chunks;
    private long end;

    private Chunk first;
    private Chunk last;
    private int heldBytes;

    private Loan oldestLoan;
    private Loan newestLoan;
    private Loan spareLoan;
    private int loans;

    ReplayBuffer(Chunks chunks) {
        this.chunks = chunks;
    }

    long acknowledged() {
        return acknowledged.position;
    }

    long end() {
        return end;
    }

    /** Whether a frame of the library's fits. */
    boolean hasRoom(int bytes) {
        return heldWith(bytes) <= LIMIT_BYTES - RESERVED_BYTES;
    }

    boolean hasRoomForOwnFrame() {
        return heldWith(Frames.HEADER_BYTES) <= LIMIT_BYTES;
    }

    boolean hasRoomForLoan() {
        return loans < MAX_LOANS && hasRoom(Frames.HEADER_BYTES);
    }

    /** Returns where the next frame is to be made. It counts only once it is {@linkplain #commit committed}. */
    long claim(int bytes) {
        if (last == null || last.capacity - last.filled < bytes) extend(bytes);
        return last.address + last.filled;
    }

    void commit(int bytes) {
        last.filled += bytes;
        end += bytes;
    }

    Loan lend(Buffer source, long offset, int bytes, RemoteMemory.Completion completion) {
        Loan loan = spareLoan == null ? new Loan() : spareLoan;
        spareLoan = loan.next;
        loan.next = null;
        loan.start = end;
        loan.end = end + bytes;
        loan.source = source;
        loan.offset = offset;
        loan.completion = completion;
        loan.passed = false;
        loan.spoiled = false;
        if (oldestLoan == null) oldestLoan = loan;
        else newestLoan.next = loan;
        newestLoan = loan;
        loans++;
        if (sent.loan == null) sent.loan = loan;
        if (acknowledged.loan == null) acknowledged.loan = loan;
        end = loan.end;
        return loan;
    }

    /** Whether the peer can have come this far. */
    boolean isPlausible(long position) {
        return position >= acknowledged.position && position <= sent.position;
    }

    /** Lets go of what lies before a {@linkplain #isPlausible plausible} position, but for the loans. */
    void acknowledge(long position) {
        acknowledged.advance(position - acknowledged.position);
        if (first != acknowledged.chunk) freeBefore(acknowledged.chunk);
        if (position != end || last == null) return;
        // A lane that trades short frames stays within the same few cache lines.
        last.filled = 0;
        acknowledged.offset = 0;
        sent.offset = 0;
        if (last.capacity > Chunks.MIN_BYTES) trim();
    }

    /** Completes the loans that are acknowledged. The library may use the lane meanwhile. */
    void completeLoans(RemoteMemory lane) {
        while (oldestLoan != null && oldestLoan.end <= acknowledged.position) {
            Loan loan = oldestLoan;
            oldestLoan = loan.next;
            loans--;
            loan.complete(lane);
            loan.next = spareLoan;
            spareLoan = loan;
        }
    }

    /** Has all that is unacknowledged sent again. */
    void rewind() {
        sent.position = acknowledged.position;
        sent.chunk = acknowledged.chunk;
        sent.offset = acknowledged.offset;
        sent.loan = acknowledged.loan;
    }

    /** Gives its last chunk back, if that holds nothing. */
    void trim() {
        if (acknowledged.position != end) return;
        freeBefore(null);
        last = null;
        acknowledged.chunk = null;
        acknowledged.offset = 0;
        rewind();
    }

    /** Drops everything, and completes nothing. */
    void release() {
        for (Loan loan = oldestLoan; loan != null; loan = loan.next) {
            loan.source = null;
            loan.completion = null;
        }
        oldestLoan = null;
        acknowledged.loan = null;
        acknowledged.position = end;
        trim();
    }

    private int heldWith(int bytes) {
        return last != null && last.capacity - last.filled >= bytes ? heldBytes : heldBytes + Chunks.capacityFor(bytes);
    }

    private void extend(int bytes) {
        trim();
        Chunk chunk = chunks.take(bytes);
        heldBytes += chunk.capacity;
        if (last == null) {
            first = chunk;
            acknowledged.chunk = chunk;
            sent.chunk = chunk;
        } else {
            last.next = chunk;
            acknowledged.leaveFinishedChunk();
            sent.leaveFinishedChunk();
        }
        last = chunk;
    }

    private void freeBefore(@Nullable Chunk kept) {
        while (first != kept) {
            Chunk freed = first;
            first = freed.next;
            heldBytes -= freed.capacity;
            chunks.give(freed);
        }
    }
}
