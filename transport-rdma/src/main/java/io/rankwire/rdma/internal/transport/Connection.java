package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.memory.Raw;
import io.rankwire.rdma.internal.verbs.AsyncEvent;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.Path;
import io.rankwire.rdma.internal.verbs.QueuePair;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkRequest;
import io.rankwire.rdma.internal.verbs.WorkRequest.Opcode;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The reliable queue pair to one peer on one port. Each frame takes a credit, which stands for a buffer in the peer's
 * {@link Receives}. A message that only returns credits ends after 8 bytes, and takes none.
 *
 * <pre>
 * 0 sender's rank   4 credits returned   8 word0   16 word1   24 word2   32 payload
 * </pre>
 */
final class Connection implements Lane {
    static final int DEPTH = 64;
    static final int MAX_CREDITS = 32;
    static final int CREDIT_BYTES = 8;
    private static final int HEADER_BYTES = 32;

    /** An inline send has no buffer to get back, so only one in this many asks for a completion. */
    private static final int SIGNAL_EVERY = 16;

    /** Places in the send queue that are kept for returning credits. */
    private static final int RESERVED = 4;

    private enum State {
        NEW,
        /** Able to receive, but the peer is not known to be. */
        CONNECTED,
        CONFIRMED,
        /** Given up, but its device still acknowledges, or the peer would wait out all retries before it could close. */
        MUTED,
        FAILED,
        ENDED
    }

    /** The rest of a work request, for when it completes. */
    interface Sequel {
        /** {@code report} is false if the library has given the peer up, and must hear no more. */
        void finish(@Nullable String error, boolean report);
    }

    final int peer;
    /** In the peer's own list. Set by whichever end asks first. */
    int peerPort;

    private final Port port;
    private final RemoteAccess remote;

    /** By the number of an outstanding request, modulo the depth. */
    private final int[] buffers = new int[DEPTH];

    private final @Nullable Sequel[] sequels = new Sequel[DEPTH];
    private @Nullable QueuePair queuePair;
    private State state = State.NEW;
    private String failure = "";
    private int posted;
    private int completed;
    private int unsignalled;
    private int credits;
    /** The peer's credits, in all. */
    private int granted;

    private int owed;
    private boolean longMuted;

    Connection(Port port, int peer) {
        this.port = port;
        this.peer = peer;
        remote = new RemoteAccess(port, this);
    }

    @Override
    public int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        if (credits == 0 || !hasRoom()) return FULL;
        int taken = Math.min(bytes, Buffers.PAYLOAD_BYTES);
        boolean inline = HEADER_BYTES + taken <= queuePair().inlineBytes();
        if (!inline && !port.buffers.hasFree()) return FULL;
        int buffer = inline ? Buffers.NONE : port.buffers.take();
        long address = inline ? port.buffers.inline : port.buffers.address(buffer);
        Raw.putLong(address + 8, word0);
        Raw.putLong(address + 16, word1);
        Raw.putLong(address + 24, word2);
        if (taken > 0) payload.copyTo(offset, address + HEADER_BYTES, taken);
        credits--;
        postMessage(address, HEADER_BYTES + taken, buffer, unsignalled + 1 >= SIGNAL_EVERY);
        return taken;
    }

    @Override
    public Optional<RemoteMemory> remoteMemory() {
        return Optional.of(remote);
    }

    /** Made on first use. */
    QueuePair queuePair() {
        if (queuePair == null) {
            if (granted == 0) granted = port.withRoom(port.receives::grant);
            queuePair = port.withRoom(() -> port.createQueuePair(QueuePair.Type.RELIABLE, DEPTH));
            queuePair.toInit();
        }
        return queuePair;
    }

    /** Once it has its queue pair. */
    int granted() {
        return granted;
    }

    boolean owns(int number) {
        return queuePair != null && queuePair.number() == number;
    }

    boolean isConnecting() {
        return state == State.NEW || state == State.CONNECTED;
    }

    boolean hasEnded() {
        return state == State.MUTED || state == State.FAILED || state == State.ENDED;
    }

    boolean hasRoom() {
        return state == State.CONFIRMED && posted - completed < DEPTH - RESERVED;
    }

    void connect(Path path, int peerNumber, int peerSequence, int sequence, int peerGrant) {
        if (state != State.NEW) return;
        credits = peerGrant;
        try {
            queuePair().toReadyToReceive(path, peerNumber, peerSequence);
            queuePair().toReadyToSend(sequence, QueuePair.WAIT_FOR_RECEIVES);
            state = State.CONNECTED;
        } catch (VerbsException e) {
            fail("cannot connect: " + e.getMessage());
        }
    }

    void confirm() {
        if (state == State.CONNECTED) state = State.CONFIRMED;
    }

    /** Returns whether more frames are welcome. */
    boolean onMessage(long address, int bytes, FrameSink sink) {
        if (state == State.MUTED) return true;
        confirm();
        credits += Raw.getInt(address + 4);
        if (bytes < HEADER_BYTES) return true;
        owed++;
        boolean more = sink.onFrame(
                peer,
                Raw.getLong(address + 8),
                Raw.getLong(address + 16),
                Raw.getLong(address + 24),
                address + HEADER_BYTES,
                bytes - HEADER_BYTES);
        settle();
        return more;
    }

    /** Returns credits, if many are owed that no frame has carried back. */
    void settle() {
        if (owed >= Math.ceilDiv(granted, 2) && state == State.CONFIRMED && !sendCredits()) port.reportDebt(this);
    }

    /** Returns whether nothing is outstanding. Unsignalled sends are known to have arrived only by a later one. */
    boolean drain() {
        if (state != State.CONFIRMED) return true;
        if (unsignalled > 0) sendCredits();
        return posted == completed;
    }

    /**
     * Once in each host time-out. A queue pair that only receives never learns that the other end's has failed, so it
     * writes no bytes. That takes neither a key nor a receive, and a paused peer's device answers it.
     */
    void keepAlive() {
        if (hasRoom()) {
            WorkRequest request = port.request.of(Opcode.WRITE, port.buffers.address(0), 0, port.buffers.key);
            post(request.remote(0, 0), Buffers.NONE, null);
        } else if (state == State.MUTED) {
            // A peer that has not closed by now is to find out in the same way.
            if (longMuted) end();
            longMuted = true;
        }
    }

    /** The buffer, if any, is given back and the sequel run once the request has ended, however it does. */
    void post(WorkRequest request, int buffer, @Nullable Sequel sequel) {
        buffers[posted & (DEPTH - 1)] = buffer;
        sequels[posted & (DEPTH - 1)] = sequel;
        request.id = Port.id(peer, posted++);
        unsignalled = request.signalled ? 0 : unsignalled + 1;
        try {
            queuePair().post(request);
        } catch (VerbsException e) {
            fail("cannot send: " + e.getMessage());
        }
    }

    void onCompletion(int number, CompletionStatus status) {
        if (state == State.MUTED) retire(number + 1, null, false);
        if (hasEnded()) return;
        if (status == CompletionStatus.SUCCESS) retire(number + 1, null, true);
        else fail(status.describe());
    }

    void fail(String reason) {
        if (hasEnded()) return;
        failure = "RDMA to rank " + peer + " on " + port.facts.name() + ": " + reason
                + port.events.describe(queuePair == null ? AsyncEvent.NO_QUEUE_PAIR : queuePair.number());
        state = State.FAILED;
        port.reportFailure(this);
    }

    void announceFailure(FrameSink sink) {
        if (state == State.ENDED) return;
        stop();
        retire(posted, failure, true);
        sink.onBroken(peer, failure);
    }

    void abandon() {
        if (state != State.FAILED && state != State.ENDED && remote.isIdle()) {
            state = State.MUTED;
            return;
        }
        end();
    }

    void destroy() {
        state = State.ENDED;
        try {
            if (queuePair != null) queuePair.close();
        } catch (VerbsException e) {
            if (!port.events.isFatal()) throw e;
        }
        queuePair = null;
        if (granted > 0) port.receives.revoke(granted);
        granted = 0;
    }

    private void end() {
        stop();
        retire(posted, "the peer is gone", false);
    }

    /** Only a queue pair that is destroyed is sure to leave memory alone. */
    private void stop() {
        if (queuePair != null) {
            try {
                queuePair.toError();
                port.events.awaitLastReceive(queuePair.number());
                port.holdCompletions();
            } catch (VerbsException e) {
                if (!port.events.isFatal()) throw e;
            }
        }
        destroy();
        remote.deregisterAll();
    }

    private boolean sendCredits() {
        boolean inline = queuePair().inlineBytes() >= CREDIT_BYTES;
        if (posted - completed == DEPTH || (!inline && !port.buffers.hasFree())) return false;
        int buffer = inline ? Buffers.NONE : port.buffers.take();
        postMessage(inline ? port.buffers.inline : port.buffers.address(buffer), CREDIT_BYTES, buffer, true);
        return true;
    }

    private void postMessage(long address, int bytes, int buffer, boolean signalled) {
        Raw.putInt(address, port.rank);
        Raw.putInt(address + 4, owed);
        owed = 0;
        WorkRequest request = port.request.of(Opcode.SEND, address, bytes, port.buffers.key);
        request.inline = buffer == Buffers.NONE;
        request.signalled = signalled || !request.inline;
        post(request, buffer, null);
    }

    private void retire(int end, @Nullable String error, boolean report) {
        while (end - completed > 0) {
            int slot = completed++ & (DEPTH - 1);
            int buffer = buffers[slot];
            Sequel sequel = sequels[slot];
            sequels[slot] = null;
            if (sequel != null) sequel.finish(error, report);
            if (buffer != Buffers.NONE) port.buffers.give(buffer);
        }
    }
}
