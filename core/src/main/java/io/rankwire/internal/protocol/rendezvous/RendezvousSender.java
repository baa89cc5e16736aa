package io.rankwire.internal.protocol.rendezvous;

import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Pump;
import io.rankwire.internal.progress.Waiters;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Staged;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.protocol.match.TransferQueue;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.internal.transport.endpoint.Poller;
import io.rankwire.internal.transport.endpoint.Rail;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of the rendezvous with one peer, which moves a message straight from one user's memory to the other's.
 *
 * <p>A request to send names the message. The receiver's clear to send says which bytes it reads itself. This end brings
 * the rest, by remote writes or else in frames, striped over the pair's rails.
 */
public final class RendezvousSender extends Pump {
    /** Pieces in one pass, so that sending and receiving take turns while their data is in the cache. */
    private static final int PIECES_PER_PASS = 4;

    private final Connection to;
    private final Agenda agenda;
    private final Waiters waiters;
    private final Poller poller;
    private final Registry<Outgoing> registry = new Registry<>();
    private final TransferQueue<Send> streams = new TransferQueue<>();
    private int nextRail;

    @SuppressWarnings("NullAway.Init") // enrol() sets the sender.
    private static final class Outgoing extends Leg {
        final Send send;
        RendezvousSender sender;

        /** The end of the bytes that are wanted. */
        long limit;

        /** The end of those that the receiver has room for. */
        long granted;

        /** Bytes of remote writes that have not completed. */
        long writing;

        boolean awaitsRead;
        boolean streaming;
        long exposureKey;

        /** The receiver's key for each rail; valid while {@link #remoteAddress} is not 0. */
        long[] remoteKeys = NO_KEYS;

        Outgoing(Send send) {
            this.send = send;
        }

        @Override
        Transfer transfer() {
            return send;
        }

        @Override
        public void passed(RemoteMemory memory, long bytes, @Nullable String error) {
            sender.report(this, memory, bytes, error == null);
        }

        @Override
        public void moved(RemoteMemory memory, long bytes, @Nullable String error) {
            if (error != null) send.fail(new Failure(Failure.Kind.OTHER, -1, error));
            sender.onWritten(this, memory, bytes, error == null);
        }
    }

    public RendezvousSender(Connection to, Agenda agenda, Waiters waiters, Poller poller) {
        this.to = to;
        this.agenda = agenda;
        this.waiters = waiters;
        this.poller = poller;
    }

    /** Whether the receiver could take a send straight from its memory, which beats an eager message's two copies. */
    public boolean copiesOnce(Send send) {
        RemoteMemory memory = Leg.reachable(to.main, send, send.bytes);
        return memory != null && memory.mover() == RemoteMemory.Mover.PROCESSOR;
    }

    /** Sends a request to send, or returns false if the lane has no room. */
    public boolean request(Send send) {
        Outgoing leg = enrol(send);
        RemoteMemory memory = Leg.reachable(to.main, send, send.bytes);
        if (memory != null && memory.mover() == RemoteMemory.Mover.PROCESSOR) {
            leg.exposureKey = memory.expose(send.region, send.offset, send.bytes);
            leg.exposed = leg.exposureKey != RemoteMemory.REFUSED;
        }
        to.putScratch(Wire.REQUEST_SIZE, send.bytes);
        to.putScratch(Wire.REQUEST_ID, leg.id);
        to.putScratch(Wire.REQUEST_ADDRESS, leg.exposed ? Regions.origin(send.region) + send.offset : 0);
        to.putScratch(Wire.REQUEST_KEY, leg.exposureKey);
        long word0 = Wire.envelope(Wire.REQUEST_TO_SEND, send.label, send.isDetached() ? 1 : 0, to.envelopesSent);
        if (to.main.lane().send(word0, send.key(), send.signature, to.scratch, 0, Wire.REQUEST_BYTES) == Lane.FULL) {
            retire(leg);
            return false;
        }
        send.envelope = ++to.envelopesSent;
        send.stage = Send.Stage.REQUESTED;
        return true;
    }

    /** A request that the receiver need not keep. Most are declined, so the send's memory is not exposed. */
    public void offer(Send send, boolean firstOfChannel) {
        to.putScratch(Wire.OFFER_SIZE, send.bytes);
        to.putScratch(Wire.OFFER_ID, enrol(send).id);
        to.putScratch(Wire.OFFER_LABEL, send.label);
        to.putScratch(
                Wire.OFFER_FLAGS,
                (firstOfChannel ? Wire.FIRST_OF_CHANNEL : 0) | (send.isDetached() ? Wire.SENDER_AWAY : 0));
        to.control(to.main, Wire.OFFER, send.key(), send.signature, Wire.OFFER_BYTES);
        send.stage = Send.Stage.REQUESTED;
    }

    /** Takes a declined offer back, without ending its send. */
    public void retract(Send send) {
        retire(legOf(send));
    }

    /** The id of a send that is requested or offered. */
    public long idOf(Send send) {
        return legOf(send).id;
    }

    /** The send that an answer is about, or null if none with this id waits for one. */
    public @Nullable Send requested(long sendId) {
        Outgoing leg = registry.find(sendId);
        return leg != null && leg.send.stage == Send.Stage.REQUESTED ? leg.send : null;
    }

    /** Returns false if the frame makes no sense. */
    public boolean onClearToSend(Send send, long receiveId, long address, int bytes) {
        if (bytes < Wire.CLEAR_KEYS) return false;
        Outgoing leg = legOf(send);
        long from = Raw.getLong(address + Wire.CLEAR_FROM);
        boolean paced = from == Wire.PACED;
        if (paced) from = 0;
        long limit = Raw.getLong(address + Wire.CLEAR_LIMIT);
        leg.remoteAddress = Raw.getLong(address + Wire.CLEAR_ADDRESS);
        int keys = leg.remoteAddress == 0 ? 0 : to.rails.length;
        if (from < 0 || from > limit || limit > send.bytes || bytes != Wire.CLEAR_KEYS + keys * Long.BYTES)
            return false;
        if (leg.remoteKeys.length < keys) leg.remoteKeys = new long[keys];
        for (int rail = 0; rail < keys; rail++) {
            leg.remoteKeys[rail] = Raw.getLong(address + Wire.CLEAR_KEYS + (long) rail * Long.BYTES);
        }
        send.stage = Send.Stage.CLEARED;
        send.position = from;
        leg.remoteId = receiveId;
        leg.limit = limit;
        leg.granted = paced ? Math.min(limit, Device.WINDOW_BYTES) : limit;
        leg.writing = 0;
        leg.awaitsRead = from > 0;
        leg.streaming = from < limit;
        to.main.bytesSent += from;
        if (leg.streaming) {
            streams.add(send);
            agenda.keepPumping(this);
        }
        finishIfOver(leg);
        return true;
    }

    /** The receiver has room for more. A send that has failed may be over by now. */
    public void onGrant(long sendId, long end) {
        Outgoing leg = registry.find(sendId);
        if (leg != null && end > leg.granted) leg.granted = Math.min(end, leg.limit);
    }

    /** The receiver has read its part. Returns false if the frame makes no sense. */
    public boolean onRead(long sendId) {
        Outgoing leg = registry.find(sendId);
        if (leg == null || leg.send.stage != Send.Stage.CLEARED) return false;
        leg.awaitsRead = false;
        finishIfOver(leg);
        return true;
    }

    public boolean isIdle() {
        return registry.isEmpty();
    }

    public List<Send> sends() {
        List<Send> sends = new ArrayList<>();
        for (Outgoing leg : registry.toList()) sends.add(leg.send);
        return sends;
    }

    public List<Region> exposedMemory() {
        return registry.exposedMemory();
    }

    /** Stops moving bytes, without yet letting go of any memory. */
    public void stop() {
        while (streams.poll() != null) {}
    }

    /** Fails a send whose memory the peer will not reach any more. */
    public void abandon(Send send, Failure cause) {
        send.fail(cause);
        finish(legOf(send));
    }

    public void abandonAll(Failure cause) {
        for (Outgoing leg : registry.toList()) {
            if (leg.id != 0) abandon(leg.send, cause);
        }
    }

    @Override
    protected boolean hasWork() {
        return !streams.isEmpty();
    }

    @Override
    protected int pump() {
        Send send = streams.first();
        while (send != null && !canGoOn(send)) send = streams.after(send);
        return send == null ? 0 : to.pump() + stream(legOf(send));
    }

    /** One that waits for a device at either end holds up no other. */
    private boolean canGoOn(Send send) {
        return send.mayBeTouched(waiters)
                && (readyBytes(legOf(send)) > 0 || send.failure() != null || !send.region.alive());
    }

    private static long readyBytes(Outgoing leg) {
        Send send = leg.send;
        return send.staged instanceof Staged.Outgoing staged ? staged.ready(leg.granted) : leg.granted - send.position;
    }

    private int stream(Outgoing leg) {
        Send send = leg.send;
        int pieces = 0;
        if (!send.region.alive()) send.fail(Failure.MEMORY_CLOSED);
        if (send.failure() != null) {
            to.control(Wire.FAILED, leg.remoteId, leg.limit - send.position);
            send.position = leg.limit;
            pieces++;
        }
        for (int refusals = 0; send.position < leg.limit && refusals < to.rails.length && pieces < PIECES_PER_PASS; ) {
            long moved = sendOn(nextRail, leg);
            to.rails[nextRail].bytesSent += moved;
            if (++nextRail == to.rails.length) nextRail = 0;
            send.position += moved;
            if (moved == 0) refusals++;
            else pieces++;
        }
        if (send.position == leg.limit) {
            streams.remove(send);
            leg.streaming = false;
            finishIfOver(leg);
        }
        return pieces;
    }

    /** Gives one rail the next piece, and returns its size. */
    private long sendOn(int rail, Outgoing leg) {
        Send send = leg.send;
        long rest = readyBytes(leg);
        if (rest == 0) return 0;
        RemoteMemory memory = leg.remoteAddress == 0 ? null : Leg.reachable(to.rails[rail], send, Long.MAX_VALUE);
        if (memory != null && leg.remoteKeys[rail] != RemoteMemory.REFUSED) {
            // The completion may come first, and takes the count of bytes being written below zero meanwhile.
            long started = memory.write(
                    send.region,
                    send.offset + send.position,
                    rest,
                    leg.remoteAddress + send.position,
                    leg.remoteKeys[rail],
                    leg);
            if (started != RemoteMemory.UNREACHABLE) {
                leg.writing += started;
                return started;
            }
        }
        return Math.max(
                0, send.handTo(to.rails[rail].lane(), Wire.DATA, leg.remoteId, send.position, rest, to.scratch));
    }

    /** Tells the receiver of written bytes, behind them. */
    private void report(Outgoing leg, RemoteMemory memory, long bytes, boolean intact) {
        for (Rail rail : to.rails) {
            if (rail.owns(memory)) to.control(rail, intact ? Wire.WROTE : Wire.FAILED, leg.remoteId, bytes, 0);
        }
    }

    private void onWritten(Outgoing leg, RemoteMemory memory, long bytes, boolean intact) {
        // A stream has reported already, which saves the receiver a round trip.
        if (memory.mover() != RemoteMemory.Mover.STREAM) report(leg, memory, bytes, intact);
        leg.writing -= bytes;
        finishIfOver(leg);
    }

    private Outgoing enrol(Send send) {
        if (send.rendezvous == null) send.rendezvous = new Outgoing(send);
        Outgoing leg = legOf(send);
        leg.sender = this;
        registry.add(leg);
        return leg;
    }

    private static Outgoing legOf(Send send) {
        return (Outgoing) Objects.requireNonNull(send.rendezvous);
    }

    private void finishIfOver(Outgoing leg) {
        if (!leg.streaming && leg.writing == 0 && !leg.awaitsRead) finish(leg);
    }

    private void finish(Outgoing leg) {
        retire(leg);
        leg.send.finish(agenda);
    }

    private void retire(Outgoing leg) {
        registry.remove(leg);
        RemoteMemory memory = leg.exposed && !poller.isClosed() ? to.main.remoteMemory() : null;
        leg.exposed = false;
        if (memory != null) memory.deregister(leg.exposureKey);
    }
}
