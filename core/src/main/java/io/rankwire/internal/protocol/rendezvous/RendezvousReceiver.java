package io.rankwire.internal.protocol.rendezvous;

import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Pump;
import io.rankwire.internal.progress.Waiters;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Staged;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.protocol.match.TransferQueue;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.internal.transport.endpoint.Poller;
import io.rankwire.spi.RemoteMemory;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of the rendezvous with one peer, which decides how a message moves.
 *
 * <p>It reads the first bytes itself, if the lane and both memories allow, and the sender brings the rest. Where
 * processors do the copying and both have one, they take half each.
 */
public final class RendezvousReceiver extends Pump {
    private static final Failure UNREACHABLE =
            new Failure(Failure.Kind.OTHER, -1, "its memory could not be reached for a remote read");

    private final Connection from;
    private final RendezvousSender opposite;
    private final Agenda agenda;
    private final Waiters waiters;
    private final Poller poller;
    private final boolean oversubscribed;
    private final Registry<Incoming> registry = new Registry<>();
    private final TransferQueue<Receive> reads = new TransferQueue<>();

    @SuppressWarnings("NullAway.Init") // clear() sets the receiver.
    private static final class Incoming extends Leg {
        final Receive receive;
        RendezvousReceiver receiver;

        /** How many bytes are still to be accounted for. */
        long missing;

        /** The part that it reads remotely: the next byte, the end, and how many have not completed. */
        long readPosition;

        long readLimit;
        long reading;
        long remoteKey;

        /** Its own key for each rail, while it is exposed. */
        long[] exposureKeys = NO_KEYS;

        Incoming(Receive receive) {
            this.receive = receive;
        }

        @Override
        Transfer transfer() {
            return receive;
        }

        @Override
        public void moved(RemoteMemory memory, long bytes, @Nullable String error) {
            if (error != null) receive.fail(new Failure(Failure.Kind.OTHER, -1, error));
            receiver.onRead(this, bytes);
        }
    }

    /** {@code opposite} sends to the same peer. */
    public RendezvousReceiver(
            Connection from,
            RendezvousSender opposite,
            Agenda agenda,
            Waiters waiters,
            Poller poller,
            boolean oversubscribed) {
        this.from = from;
        this.opposite = opposite;
        this.agenda = agenda;
        this.waiters = waiters;
        this.poller = poller;
        this.oversubscribed = oversubscribed;
    }

    /** Answers a request to send with the receive that has matched it. */
    public void clear(Receive receive, long sendId, long remoteAddress, long remoteKey, boolean senderAway) {
        if (receive.rendezvous == null) receive.rendezvous = new Incoming(receive);
        Incoming leg = legOf(receive);
        leg.receiver = this;
        registry.add(leg);
        leg.remoteId = sendId;
        leg.remoteAddress = remoteAddress;
        leg.remoteKey = remoteKey;
        leg.missing = receive.limit;
        leg.readPosition = 0;
        leg.reading = 0;
        from.bytesReceived += receive.limit;
        RemoteMemory memory = Leg.reachable(from.main, receive, receive.limit);
        leg.readLimit = memory == null || remoteAddress == 0 ? 0 : readShare(memory, receive, senderAway);
        if (memory != null && leg.readLimit < receive.limit) expose(leg);

        from.putScratch(Wire.CLEAR_FROM, leg.readLimit);
        if (receive.staged instanceof Staged.Incoming staged) {
            from.putScratch(Wire.CLEAR_FROM, Wire.PACED);
            staged.pace(end -> from.control(Wire.GRANT, sendId, end));
        }
        from.putScratch(Wire.CLEAR_LIMIT, receive.limit);
        from.putScratch(Wire.CLEAR_ADDRESS, leg.exposed ? Regions.origin(receive.region) + receive.offset : 0);
        int keys = leg.exposed ? from.rails.length : 0;
        for (int rail = 0; rail < keys; rail++)
            from.putScratch(Wire.CLEAR_KEYS + rail * Long.BYTES, leg.exposureKeys[rail]);
        from.control(from.main, Wire.CLEAR_TO_SEND, sendId, leg.id, Wire.CLEAR_KEYS + keys * Long.BYTES);
        if (leg.readLimit > 0) {
            reads.add(receive);
            agenda.keepPumping(this);
        }
        if (leg.missing == 0) finish(leg);
    }

    /**
     * Accounts for bytes that came in a frame at {@code address}, or with 0 there by other means, or that have {@code
     * failed} to come. Returns false if the frame makes no sense.
     */
    public boolean onBytes(long receiveId, long offset, long address, long bytes, boolean failed) {
        Incoming leg = registry.find(receiveId);
        if (leg == null) return false;
        Receive receive = leg.receive;
        if (bytes < 0 || bytes > leg.missing || offset < 0 || offset > receive.limit - bytes) return false;
        if (failed) receive.fail(Failure.UNREADABLE);
        if (address != 0) receive.deliver(offset, address, bytes, receive.mayBeTouched(waiters));
        leg.missing -= bytes;
        if (leg.missing == 0) finish(leg);
        return true;
    }

    public boolean isIdle() {
        return registry.isEmpty();
    }

    public List<Region> exposedMemory() {
        return registry.exposedMemory();
    }

    /** Stops moving bytes, without yet letting go of any memory. */
    public void stop() {
        while (reads.poll() != null) {}
    }

    /** Fails all its receives, whose memory the peer will not reach any more. */
    public void abandonAll(Failure cause) {
        for (Incoming leg : registry.toList()) {
            if (leg.id == 0) continue;
            leg.receive.fail(cause);
            finish(leg);
        }
    }

    @Override
    protected boolean hasWork() {
        return !reads.isEmpty();
    }

    @Override
    protected int pump() {
        Receive receive = reads.first();
        if (receive == null) return 0;
        Incoming leg = legOf(receive);
        long rest = leg.readLimit - leg.readPosition;
        RemoteMemory memory = from.main.remoteMemory();
        leg.reading += rest; // Holds the end off until the position is known.
        long started = memory == null || !receive.region.alive()
                ? RemoteMemory.UNREACHABLE
                : memory.read(
                        receive.region,
                        receive.offset + leg.readPosition,
                        rest,
                        leg.remoteAddress + leg.readPosition,
                        leg.remoteKey,
                        leg);
        long skipped = 0;
        if (started == RemoteMemory.UNREACHABLE) {
            receive.fail(receive.region.alive() ? UNREACHABLE : Failure.MEMORY_CLOSED);
            started = skipped = rest;
        }
        leg.reading -= rest - started;
        leg.readPosition += started;
        if (leg.readPosition == leg.readLimit) {
            reads.remove(receive);
            onRead(leg, skipped);
        }
        return started > 0 ? 1 : 0;
    }

    private void onRead(Incoming leg, long bytes) {
        leg.reading -= bytes;
        if (leg.reading > 0 || leg.readPosition < leg.readLimit) return;
        from.control(Wire.READ, leg.remoteId, 0);
        leg.missing -= leg.readLimit;
        if (leg.missing == 0) finish(leg);
    }

    /** How many of the first bytes this end reads itself. */
    private long readShare(RemoteMemory memory, Receive receive, boolean senderAway) {
        long bytes = receive.limit;
        if (memory.mover() != RemoteMemory.Mover.PROCESSOR) return 0;
        // A peer that is not running, or that has this rank's message to read, would only be late with its half.
        if (oversubscribed || !opposite.isIdle()) return bytes;
        // An end that waits does the work of one that computes.
        if (senderAway != receive.isDetached()) return senderAway ? bytes : 0;
        return (bytes / 2) & -4096;
    }

    private void expose(Incoming leg) {
        Receive receive = leg.receive;
        if (leg.exposureKeys.length < from.rails.length) leg.exposureKeys = new long[from.rails.length];
        for (int rail = 0; rail < from.rails.length; rail++) {
            RemoteMemory memory = from.rails[rail].remoteMemory();
            long key = memory == null
                    ? RemoteMemory.REFUSED
                    : memory.expose(receive.region, receive.offset, receive.limit);
            leg.exposureKeys[rail] = key;
            leg.exposed |= key != RemoteMemory.REFUSED;
        }
    }

    private static Incoming legOf(Receive receive) {
        return (Incoming) Objects.requireNonNull(receive.rendezvous);
    }

    private void finish(Incoming leg) {
        registry.remove(leg);
        for (int rail = 0; leg.exposed && rail < from.rails.length && !poller.isClosed(); rail++) {
            RemoteMemory memory = from.rails[rail].remoteMemory();
            if (memory != null && leg.exposureKeys[rail] != RemoteMemory.REFUSED)
                memory.deregister(leg.exposureKeys[rail]);
        }
        leg.exposed = false;
        leg.receive.finish(agenda);
    }
}
