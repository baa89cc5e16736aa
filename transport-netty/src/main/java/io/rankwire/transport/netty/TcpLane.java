package io.rankwire.transport.netty;

import io.rankwire.internal.net.Burst;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.transport.netty.socket.ArrayStream;
import io.rankwire.transport.netty.socket.Stream;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One rail to one peer: a connection that carries both directions, so that acknowledgements ride on replies. */
@SuppressWarnings("NullAway.Init") // attach() sets the stream, the reader and the writer, before the lane is open.
final class TcpLane implements Lane, RemoteMemory {
    private static final int GATHERED_FRAME_BYTES = 2 << 10;
    private static final int GATHERED_BYTES = 16 << 10;

    /** Pieces for one of several rails, short enough for a message of 1 MiB to use four. */
    private static final int STRIPE_BYTES = 256 << 10;

    private static final long WORTHWHILE_BYTES = 32 << 10;

    enum State {
        UNCONNECTED,
        /** All that was sent is with the kernel. */
        CLEAR,
        /** Short frames wait for more of their kind, or for the next poll. */
        GATHERING,
        /** The kernel has no room. */
        BLOCKED,
        /** It cannot send any more, but what has arrived is still to be delivered. */
        FAILING,
        CLOSED
    }

    final int peer;
    final int rail;
    private final Traffic traffic;
    private final Burst burst;
    private final int pieceBytes;
    private final Exposures exposures = new Exposures();
    private State state = State.UNCONNECTED;
    private Stream stream;
    private FrameReader reader;
    private FrameWriter writer;
    private String failure = "";

    private @Nullable Completion completion;
    private int lentBytes;

    private long framesSent;
    private long queried;
    private long answered;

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
    }

    State state() {
        return state;
    }

    void attach(Stream proved) {
        stream = proved;
        reader = new FrameReader(peer, proved, traffic.buffers, exposures);
        writer = new FrameWriter(proved, traffic.buffers);
        state = State.CLEAR;
        proved.onReady(() -> traffic.onReady(this));
        traffic.list(this);
    }

    @Override
    public int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        if (state != State.CLEAR && state != State.GATHERING) return FULL;
        int taken = Math.min(bytes, Frames.MAX_DATA_BYTES);
        framesSent++;
        writer.putHeader(Frames.DATA, taken, word0, word1, word2);
        try {
            writer.putPayload(payload, offset, taken);
        } catch (IOException e) {
            fail(e.getMessage());
            return FULL;
        } catch (RuntimeException e) {
            fail("a frame was cut short: " + e);
            throw e;
        }
        if (burst.onSend(traffic.polls) && taken <= GATHERED_FRAME_BYTES && writer.buffered() < GATHERED_BYTES) {
            become(State.GATHERING);
        } else {
            flush();
        }
        burst.onSent();
        return state == State.FAILING ? FULL : taken;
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
        return stream instanceof ArrayStream;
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
        if (state != State.CLEAR && state != State.GATHERING) return 0;
        int piece = (int) Math.min(bytes, pieceBytes);
        framesSent++;
        writer.putHeader(Frames.WRITE, piece, key, remoteAddress, 0);
        writer.lendPayload(local, offset, piece);
        completion = done;
        lentBytes = piece;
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
        if (state == State.CLEAR) answerQuery();
        return state == State.BLOCKED ? 0 : 1;
    }

    /** Delivers what has arrived, and then reports the end of the connection if it has come. */
    int receive(FrameSink sink) {
        if (state == State.CLOSED) return 0;
        int reads = 0;
        if (isConnected()) {
            try {
                reads = reader.read(sink);
            } catch (IOException e) {
                fail(e.getMessage());
            }
        }
        if (state == State.CLOSED) return reads;
        if (state == State.FAILING && reads == 0) {
            close();
            sink.onBroken(peer, traffic.nameOf(this) + ": " + failure);
            return 1;
        }
        if (state == State.FAILING || stream.hasInput()) traffic.list(this);
        if (reader.queried != answered && state == State.CLEAR) answerQuery();
        return reads;
    }

    /**
     * Whether all that was sent has reached the peer's kernel. A socket that is closed earlier loses the rest as soon as
     * anything arrives on it. Where the system does not tell, the peer is asked.
     */
    boolean drained() {
        if (state != State.CLEAR) return state != State.GATHERING && state != State.BLOCKED;
        if (reader.receipted == framesSent) return true;
        int unacknowledged = stream.unacknowledged();
        if (unacknowledged < 0 && queried != framesSent) {
            queried = framesSent;
            writer.putHeader(Frames.QUERY, 0, queried, 0, 0);
            flush();
        }
        return unacknowledged == 0;
    }

    void checkHost(long nowNs, Duration timeout) {
        if (state != State.CLOSED && isConnected() && stream.isCutOff(nowNs)) {
            fail("its host has not answered for " + timeout.toSeconds() + " s");
        }
    }

    /** Has the next poll report the lane as broken, behind what has arrived. */
    void fail(@Nullable String reason) {
        if (state == State.FAILING || state == State.CLOSED) return;
        failure = String.valueOf(reason);
        become(State.FAILING);
    }

    void close() {
        if (state == State.CLOSED) return;
        become(State.CLOSED);
        completion = null;
        if (!isConnected()) return;
        reader.stop();
        writer.release();
        stream.close();
        traffic.list(this);
    }

    /** Frees the input of a closed lane, once the sink is no longer looking at it. */
    void releaseInput() {
        if (isConnected()) reader.release();
    }

    private boolean isConnected() {
        return stream != null;
    }

    private void answerQuery() {
        if (reader.queried == answered) return;
        answered = reader.queried;
        writer.putHeader(Frames.RECEIPT, 0, answered, 0, 0);
        flush();
    }

    private void flush() {
        try {
            boolean clear = writer.flush();
            stream.awaitRoom(!clear);
            become(clear ? State.CLEAR : State.BLOCKED);
        } catch (IOException e) {
            fail(e.getMessage());
        }
        Completion done = completion;
        if (done == null || state != State.CLEAR) return;
        completion = null;
        done.moved(this, lentBytes, writer.spoiled() ? "its memory was closed while it was being sent" : null);
    }

    private void become(State next) {
        State previous = state;
        if (previous == next) return;
        state = next;
        traffic.onChange(this, previous, next);
    }
}
