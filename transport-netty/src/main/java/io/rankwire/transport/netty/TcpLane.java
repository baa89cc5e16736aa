package io.rankwire.transport.netty;

import io.rankwire.internal.net.Burst;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.transport.netty.socket.ArrayStream;
import io.rankwire.transport.netty.socket.Stream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One rail to one peer: a stream of numbered bytes each way, which outlives the connections that carry it.
 *
 * <p>Every header acknowledges all that has been received, so a lane with replies makes no further system call. A receipt
 * goes by itself only after a remote write or a query, for which the peer is waiting, or when much is unacknowledged.
 */
final class TcpLane implements Lane, RemoteMemory {
    private static final int GATHERED_FRAME_BYTES = 2 << 10;
    private static final int GATHERED_BYTES = 16 << 10;

    /** Pieces for one of several rails, short enough for a message of 1 MiB to use four. */
    private static final int STRIPE_BYTES = 256 << 10;

    private static final long WORTHWHILE_BYTES = 32 << 10;

    /** Above the longest eager message, whose reply will do, and far below what a full replay buffer holds. */
    private static final int RECEIPT_BYTES = 512 << 10;

    /** A peer that computes answers a query within two dozes of its background thread. */
    private static final long QUERY_PATIENCE_NS = 500_000_000;

    enum State {
        /** Before its first connection, or between two. */
        UNCONNECTED,
        /** All that was sent is with the kernel. */
        CLEAR,
        /** Short frames wait for more of their kind, or for the next poll. */
        GATHERING,
        /** The kernel has no room. */
        BLOCKED,
        /** Its connection has failed, but is still read to the end: a peer that has left cannot send that again. */
        SEVERED,
        /** It will never send again, but what has arrived is still to be delivered. */
        FAILING,
        CLOSED
    }

    final int peer;
    final int rail;
    final Lifeline lifeline = new Lifeline();
    private final Traffic traffic;
    private final Burst burst;
    private final int pieceBytes;
    private final Exposures exposures = new Exposures();
    private final ReplayBuffer replay;
    private final FrameReader reader;
    private final FrameWriter writer;
    private State state = State.UNCONNECTED;
    private @Nullable Stream stream;
    private boolean takesArrays;
    private String failure = "";

    /** The last remote write, until all of it has been with the kernel. */
    private @Nullable Loan leaving;

    /** The position after the library's last frame, and what that was at the last query. */
    private long framesEnd;

    private long queried = -1;
    private long queriedNs;

    /** When it last brought bytes. */
    long activeNs;

    /** Whether it is on the list of lanes that the next poll attends to. */
    boolean listed;

    TcpLane(int peer, int rail, boolean striped, Traffic traffic) {
        this.peer = peer;
        this.rail = rail;
        this.traffic = traffic;
        this.burst = traffic.newBurst();
        this.pieceBytes = striped ? STRIPE_BYTES : Frames.MAX_WRITE_BYTES;
        replay = new ReplayBuffer(traffic.chunks);
        reader = new FrameReader(peer, traffic.buffers, exposures);
        writer = new FrameWriter(replay, reader);
    }

    State state() {
        return state;
    }

    boolean hasEnded() {
        return state == State.FAILING || state == State.CLOSED;
    }

    /** Its connection, unless that is known to have failed. */
    @Nullable
    Stream connection() {
        return state == State.SEVERED || hasEnded() ? null : stream;
    }

    /** How far it has come in the peer's stream. */
    long received() {
        return reader.received;
    }

    /** Whether a peer that has come this far still lacks frames of the library's. */
    boolean hasFramesAfter(long position) {
        return framesEnd > position;
    }

    /** Whether this rank has been waiting to close. */
    boolean isLeaving() {
        return queried >= 0;
    }

    /** Goes on over a new connection, from the position that the peer has come to. */
    void attach(Stream proved, long position) {
        hangUp();
        stream = proved;
        takesArrays = proved instanceof ArrayStream;
        proved.onReady(() -> traffic.onReady(this));
        acknowledge(position);
        if (hasEnded()) return;
        replay.rewind();
        become(State.BLOCKED);
        resume();
        traffic.list(this);
    }

    /** Closes its connection, if it has one. What that still holds will be sent again. Not from within the sink. */
    void hangUp() {
        closeStream();
        if (!hasEnded()) become(State.UNCONNECTED);
    }

    @Override
    public int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        Stream current = stream;
        if (current == null || (state != State.CLEAR && state != State.GATHERING)) return FULL;
        int taken = Math.min(bytes, Frames.MAX_DATA_BYTES);
        if (!replay.hasRoom(Frames.HEADER_BYTES + taken)) return FULL;
        try {
            writer.putData(current, word0, word1, word2, payload, offset, taken);
        } catch (IOException e) {
            sever(e);
        }
        framesEnd = replay.end();
        if (state == State.SEVERED) return taken;
        if (burst.onSend(traffic.polls) && taken <= GATHERED_FRAME_BYTES && writer.unsent() < GATHERED_BYTES) {
            become(State.GATHERING);
        } else {
            flush();
        }
        burst.onSent();
        return taken;
    }

    @Override
    public long resumptions() {
        return Math.max(0, lifeline.connections - 1);
    }

    @Override
    public Optional<RemoteMemory> remoteMemory() {
        return Optional.of(this);
    }

    @Override
    public Mover mover() {
        return Mover.STREAM;
    }

    @Override
    public long worthwhileBytes() {
        return WORTHWHILE_BYTES;
    }

    @Override
    public boolean takesArrays() {
        return takesArrays;
    }

    @Override
    public long expose(Buffer buffer, long offset, long bytes) {
        return exposures.add(buffer, offset, bytes);
    }

    @Override
    public void deregister(long key) {
        exposures.remove(key);
    }

    @Override
    public long write(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion done) {
        if ((state != State.CLEAR && state != State.GATHERING) || bytes == 0 || !replay.hasRoomForLoan()) return 0;
        int piece = (int) Math.min(bytes, pieceBytes);
        writer.putHeader(Frames.WRITE, piece, key, remoteAddress);
        leaving = replay.lend(local, offset, piece, done);
        framesEnd = replay.end();
        flush();
        return piece;
    }

    @Override
    public long read(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion done) {
        return UNREACHABLE;
    }

    /** Sends what waits, and returns 1 if that was all. */
    int resume() {
        if (state != State.GATHERING && state != State.BLOCKED) return 0;
        flush();
        if (isReceiptDue()) sendOwn(Frames.RECEIPT, 0);
        return state == State.BLOCKED ? 0 : 1;
    }

    /** Delivers what has arrived, and then deals with the end of the connection if it has come. */
    int receive(FrameSink sink) {
        if (state == State.CLOSED) return 0;
        int reads = stream == null ? 0 : read(stream, sink);
        if (state == State.CLOSED) return reads;
        if (reads == 0 && state == State.FAILING) {
            close(Frames.GIVEN_UP);
            sink.onBroken(peer, traffic.nameOf(this) + ": " + failure);
            return 1;
        }
        if (reads == 0 && state == State.SEVERED) {
            hangUp();
            traffic.onSevered(this);
            return 1;
        }
        if (state == State.FAILING || state == State.SEVERED || (stream != null && stream.hasInput()))
            traffic.list(this);
        if (reads > 0 && isReceiptDue()) sendOwn(Frames.RECEIPT, 0);
        return reads;
    }

    /** Takes the peer's word that it has come this far, and completes the remote writes before that. */
    void acknowledge(long position) {
        if (!replay.isPlausible(position)) {
            fail("the peer acknowledged " + position + " bytes, which breaks the protocol");
            return;
        }
        replay.acknowledge(position);
        replay.completeLoans(this);
    }

    /**
     * Whether all that was sent would arrive without this process. The peer is asked. One that is paused cannot answer,
     * so after a while it is enough that its kernel has all: Linux lets a socket be read to its end even after a reset.
     */
    boolean drained(long nowNs) {
        if (hasEnded() || !hasFramesAfter(replay.acknowledged())) return true;
        if (state != State.CLEAR || stream == null) return false;
        if (queried == framesEnd) return nowNs - queriedNs > QUERY_PATIENCE_NS && stream.unacknowledged() == 0;
        queried = framesEnd;
        queriedNs = nowNs;
        sendOwn(Frames.QUERY, 0);
        return false;
    }

    /** Lets both ends of a quiet lane free their buffers. A lone receipt needs none, or they would never end. */
    void tidy() {
        if (reader.received - writer.told > Frames.HEADER_BYTES) sendOwn(Frames.RECEIPT, 0);
        replay.trim();
    }

    /** Has the next poll replace its connection, behind what has arrived. */
    void sever(IOException cause) {
        if (connection() == null) return;
        lifeline.trouble = cause;
        become(State.SEVERED);
    }

    /** Has the next poll report the lane as broken, behind what has arrived. */
    void fail(@Nullable String reason) {
        if (hasEnded()) return;
        failure = String.valueOf(reason);
        become(State.FAILING);
    }

    /** Tells the peer why, if that can be done at once. Otherwise it calls again, and is refused. */
    void close(int why) {
        if (state == State.CLOSED) return;
        if (writer.unsent() == 0) sendOwn(Frames.END, why);
        become(State.CLOSED);
        leaving = null;
        reader.stop();
        replay.release();
        closeStream();
        traffic.list(this);
    }

    /** Frees the input of a closed lane, once the sink is no longer looking at it. */
    void releaseInput() {
        reader.release();
    }

    private int read(Stream from, FrameSink sink) {
        int reads = 0;
        try {
            reads = reader.read(from, sink);
            if (reads == 0) return 0;
        } catch (ProtocolException last) {
            closeStream();
            fail(last.getMessage());
        } catch (IOException e) {
            sever(e);
        }
        int news = reader.acknowledged - (int) replay.acknowledged();
        // A frame that is sent again bears an old acknowledgement.
        if (news > 0 && state != State.CLOSED) acknowledge(replay.acknowledged() + news);
        return reads;
    }

    private boolean isReceiptDue() {
        return reader.awaited > writer.told || (reader.received - writer.told >= RECEIPT_BYTES && !reader.isInWrite());
    }

    /** Does nothing behind other output. A receipt is thought of again when that has left. */
    private void sendOwn(int kind, long word) {
        if ((state != State.CLEAR && state != State.GATHERING) || !replay.hasRoomForOwnFrame()) return;
        writer.putHeader(kind, 0, word, 0);
        flush();
    }

    private void flush() {
        Stream current = stream;
        if (current == null) return;
        try {
            boolean clear = writer.flush(current);
            current.awaitRoom(!clear);
            become(clear ? State.CLEAR : State.BLOCKED);
        } catch (ProtocolException e) {
            fail(e.getMessage());
        } catch (IOException e) {
            sever(e);
        }
        Loan left = leaving;
        if (left == null || state != State.CLEAR) return;
        leaving = null;
        left.pass(this);
    }

    private void closeStream() {
        if (stream != null) stream.close();
        stream = null;
    }

    private void become(State next) {
        State previous = state;
        if (previous == next) return;
        state = next;
        traffic.onChange(this, previous, next);
    }
}
