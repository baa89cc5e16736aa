package io.rankwire.internal.messaging;

import io.rankwire.internal.memory.Raw;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a message once its receive is known, straight from one user's memory to the other's.
 *
 * <p>The receiver decides how. It reads the bytes before {@code from} itself, if the lane and both memories allow. The
 * sender brings the rest, by remote writes or else in frames, striped over the pair's rails. Where processors do the
 * copying and both have one, they take half each.
 */
final class Rendezvous {
    private static final Failure REFUSED =
            new Failure(Failure.Kind.OTHER, -1, "the receiver closed the communicator without receiving the message");

    private static final Failure UNREACHABLE =
            new Failure(Failure.Kind.OTHER, -1, "its memory could not be reached for a remote read");

    private final Engine engine;
    private final boolean crowded;
    private final Registry registry = new Registry();

    /** Hears of one transfer's remote reads or writes. */
    @SuppressWarnings("NullAway.Init") // Set before any starts.
    static final class Moves implements RemoteMemory.Completion {
        private final Transfer transfer;
        private Rendezvous protocol;

        Moves(Transfer transfer) {
            this.transfer = transfer;
        }

        @Override
        public void moved(RemoteMemory memory, long bytes, @Nullable String error) {
            if (error != null) transfer.fail(new Failure(Failure.Kind.OTHER, -1, error));
            if (transfer instanceof Send send) protocol.onWritten(send, memory, bytes, error == null);
            else protocol.onRead((Receive) transfer, bytes);
        }
    }

    Rendezvous(Engine engine, Limits limits) {
        this.engine = engine;
        this.crowded = limits.crowded();
    }

    List<Transfer> transfers() {
        return registry.toList();
    }

    /** Whether the receiver could take a send straight from its memory, which beats an eager message's two copies. */
    boolean copiesOnce(Peer peer, Send send) {
        RemoteMemory memory = send.bytes > Limits.MIN_EAGER_BYTES ? reachable(peer.main, send, send.bytes) : null;
        return memory != null && memory.mover() == RemoteMemory.Mover.PROCESSOR;
    }

    /** Returns whether the lane had room. */
    boolean announce(Peer peer, Send send) {
        enrol(send);
        RemoteMemory memory = reachable(peer.main, send, send.bytes);
        if (memory != null && memory.mover() == RemoteMemory.Mover.PROCESSOR) {
            send.exposureKey = memory.expose(send.region, send.offset, send.bytes);
            send.exposed = send.exposureKey != RemoteMemory.REFUSED;
        }
        Outbound outbound = engine.outbound;
        outbound.putScratch(0, send.bytes);
        outbound.putScratch(1, send.id);
        outbound.putScratch(2, send.exposed ? send.region.address() + send.offset : 0);
        outbound.putScratch(3, send.exposureKey);
        long word0 = Wire.envelope(Wire.ANNOUNCE, send.label, send.detached ? 1 : 0, peer.envelopesSent);
        if (peer.main.lane().send(word0, send.key(), send.signature, outbound.scratch, 0, Wire.ANNOUNCE_BYTES)
                == Lane.FULL) {
            retire(peer, send);
            return false;
        }
        peer.envelopesSent++;
        peer.rendezvousSends++;
        send.stage = Send.Stage.ANNOUNCED;
        return true;
    }

    /** Announces a held send to a receiver that need not keep it. Most are declined, so its memory is not exposed. */
    void offer(Peer peer, Send send, boolean first) {
        enrol(send);
        Outbound outbound = engine.outbound;
        long payload = outbound.scratch.address();
        Raw.putLong(payload + Wire.OFFER_SIZE, send.bytes);
        Raw.putLong(payload + Wire.OFFER_ID, send.id);
        Raw.putLong(payload + Wire.OFFER_LABEL, send.label);
        Raw.putLong(
                payload + Wire.OFFER_FLAGS,
                (first ? Wire.FIRST_OF_CHANNEL : 0) | (send.detached ? Wire.SENDER_AWAY : 0));
        outbound.control(peer, peer.main, Wire.OFFER, send.key(), send.signature, Wire.OFFER_BYTES);
        peer.rendezvousSends++;
        send.stage = Send.Stage.ANNOUNCED;
    }

    boolean onDecline(Peer peer, long sendId, boolean again) {
        Send send = announced(peer, sendId);
        if (send == null || send.hold == null || peer.held == null) return false;
        if (send.withdrawing) {
            abandon(peer, send, send.withdrawalCause);
        } else {
            peer.rendezvousSends--;
            retire(peer, send);
            peer.held.onDeclined(send.hold, again);
        }
        return true;
    }

    boolean onClaimed(Peer peer, long sendId) {
        Send send = announced(peer, sendId);
        if (send == null) return false;
        send.claimed = true;
        send.withdrawing = send.isRecalled();
        onMatched(peer, send);
        return true;
    }

    /** Answers an announcement with its receive. */
    void clear(Peer peer, Receive receive, long sendId, long remoteAddress, long remoteKey, boolean senderAway) {
        enrol(receive);
        receive.remoteId = sendId;
        receive.remoteAddress = remoteAddress;
        receive.remoteKey = remoteKey;
        receive.missing = receive.limit;
        peer.bytesReceived += receive.limit;
        receive.readPosition = 0;
        receive.reading = 0;
        RemoteMemory memory = reachable(peer.main, receive, receive.limit);
        receive.readLimit = memory == null || remoteAddress == 0 ? 0 : readShare(peer, memory, receive, senderAway);
        if (memory != null && receive.readLimit < receive.limit) expose(peer, receive);

        Outbound outbound = engine.outbound;
        outbound.putScratch(0, receive.readLimit);
        outbound.putScratch(1, receive.limit);
        outbound.putScratch(2, receive.exposed ? receive.region.address() + receive.offset : 0);
        int keys = receive.exposed ? peer.rails.length : 0;
        for (int rail = 0; rail < keys; rail++) outbound.putScratch(3 + rail, receive.exposureKeys[rail]);
        outbound.control(peer, peer.main, Wire.CLEAR, sendId, receive.id, Wire.CLEAR_KEYS_OFFSET + keys * Long.BYTES);
        if (receive.readLimit > 0) {
            peer.reads.add(receive);
            outbound.markBusy(peer);
        }
        if (receive.missing == 0) finish(peer, receive);
    }

    /** Returns false if the frame makes no sense. */
    boolean onClear(Peer peer, long sendId, long receiveId, long address, int bytes) {
        Send send = announced(peer, sendId);
        if (send == null) return false;
        long from = Raw.getLong(address);
        long limit = Raw.getLong(address + 8);
        send.remoteAddress = Raw.getLong(address + 16);
        int keys = send.remoteAddress == 0 ? 0 : peer.rails.length;
        if (from < 0 || from > limit || limit > send.bytes || bytes != Wire.CLEAR_KEYS_OFFSET + keys * Long.BYTES) {
            return false;
        }
        if (send.remoteKeys.length < keys) send.remoteKeys = new long[keys];
        for (int rail = 0; rail < keys; rail++) {
            send.remoteKeys[rail] = Raw.getLong(address + Wire.CLEAR_KEYS_OFFSET + (long) rail * Long.BYTES);
        }
        onMatched(peer, send);
        send.stage = Send.Stage.CLEARED;
        send.remoteId = receiveId;
        send.position = from;
        send.limit = limit;
        send.writing = 0;
        send.awaitsRead = from > 0;
        peer.main.bytesSent += from;
        send.streaming = from < limit;
        if (send.streaming) {
            peer.streams.add(send);
            engine.outbound.markBusy(peer);
        }
        finishIfOver(peer, send);
        return true;
    }

    /** Accounts for bytes that came in a frame at {@code address}, or with 0 there by other means. */
    boolean onBytes(Peer peer, long receiveId, long offset, long address, long bytes, boolean spoiled) {
        if (!(registry.find(receiveId, peer.rank) instanceof Receive receive)) return false;
        if (bytes < 0 || bytes > receive.missing || offset < 0 || offset > receive.limit - bytes) return false;
        if (spoiled) Inbound.spoil(receive);
        if (address != 0) receive.deliver(offset, address, bytes, engine.mayTouch(receive));
        receive.missing -= bytes;
        if (receive.missing == 0) finish(peer, receive);
        return true;
    }

    boolean onReadByPeer(Peer peer, long sendId) {
        if (!(registry.find(sendId, peer.rank) instanceof Send send) || send.stage != Send.Stage.CLEARED) return false;
        send.awaitsRead = false;
        finishIfOver(peer, send);
        return true;
    }

    boolean onWithdrawn(Peer peer, long sendId, boolean refused) {
        Send send = announced(peer, sendId);
        if (send == null) return false;
        send.fail(refused && !send.withdrawing ? REFUSED : send.withdrawalCause);
        finish(peer, send);
        return true;
    }

    int pump(Peer peer) {
        int work = 0;
        Send send = peer.streams.first();
        while (send != null && !engine.mayTouch(send)) send = peer.streams.after(send);
        if (send != null) work += stream(peer, send);
        Receive receive = peer.reads.first();
        if (receive != null) work += read(peer, receive);
        return work;
    }

    /** Stops moving bytes to and from a peer, without yet letting go of any memory. */
    void halt(Peer peer) {
        while (peer.streams.poll() != null || peer.reads.poll() != null) {}
    }

    /** Fails a transfer whose memory its peer can no longer reach. */
    void abandon(Peer peer, Transfer transfer, Failure cause) {
        transfer.fail(cause);
        finish(peer, transfer);
    }

    private @Nullable Send announced(Peer peer, long sendId) {
        return registry.find(sendId, peer.rank) instanceof Send send && send.stage == Send.Stage.ANNOUNCED
                ? send
                : null;
    }

    private void onMatched(Peer peer, Send send) {
        if (send.hold != null) peer.offersGiven++;
        engine.outbound.settle(peer, send);
    }

    private int stream(Peer peer, Send send) {
        int pieces = 0;
        if (!send.region.alive()) send.fail(Failure.MEMORY_CLOSED);
        if (send.failure() != null) {
            engine.outbound.control(peer, Wire.SPOILED, send.remoteId, send.limit - send.position);
            send.position = send.limit;
            pieces++;
        }
        for (int refusals = 0;
                send.position < send.limit && refusals < peer.rails.length && pieces < Outbound.PIECES_PER_PASS; ) {
            long moved = sendOn(peer, peer.nextRail, send);
            peer.rails[peer.nextRail].bytesSent += moved;
            if (++peer.nextRail == peer.rails.length) peer.nextRail = 0;
            send.position += moved;
            if (moved == 0) refusals++;
            else pieces++;
        }
        if (send.position == send.limit) {
            peer.streams.remove(send);
            send.streaming = false;
            finishIfOver(peer, send);
        }
        return pieces;
    }

    /** Gives one rail the next piece, and returns its size. */
    private long sendOn(Peer peer, int rail, Send send) {
        long rest = send.limit - send.position;
        long offset = send.offset + send.position;
        RemoteMemory memory = send.remoteAddress == 0 ? null : reachable(peer.rails[rail], send, Long.MAX_VALUE);
        if (memory != null && send.remoteKeys[rail] != RemoteMemory.REFUSED) {
            // The completion may come first, and takes this below zero meanwhile.
            long started = memory.write(
                    send.region, offset, rest, send.remoteAddress + send.position, send.remoteKeys[rail], send.moves);
            if (started != RemoteMemory.UNREACHABLE) {
                send.writing += started;
                return started;
            }
        }
        Lane lane = peer.rails[rail].lane();
        return Math.max(0, engine.outbound.sendPiece(lane, Wire.DATA, send.remoteId, send.position, send, rest));
    }

    private void onWritten(Send send, RemoteMemory memory, long bytes, boolean intact) {
        Peer peer = engine.peer(send.peer);
        for (Rail rail : peer.rails) {
            if (!rail.owns(memory)) continue;
            engine.outbound.control(peer, rail, intact ? Wire.WROTE : Wire.SPOILED, send.remoteId, bytes, 0);
        }
        send.writing -= bytes;
        finishIfOver(peer, send);
    }

    private int read(Peer peer, Receive receive) {
        long rest = receive.readLimit - receive.readPosition;
        RemoteMemory memory = peer.main.remoteMemory();
        receive.reading += rest; // Holds the end off until the position is known.
        long started = memory == null || !receive.region.alive()
                ? RemoteMemory.UNREACHABLE
                : memory.read(
                        receive.region,
                        receive.offset + receive.readPosition,
                        rest,
                        receive.remoteAddress + receive.readPosition,
                        receive.remoteKey,
                        receive.moves);
        long skipped = 0;
        if (started == RemoteMemory.UNREACHABLE) {
            receive.fail(receive.region.alive() ? UNREACHABLE : Failure.MEMORY_CLOSED);
            started = skipped = rest;
        }
        receive.reading -= rest - started;
        receive.readPosition += started;
        if (receive.readPosition == receive.readLimit) {
            peer.reads.remove(receive);
            onRead(receive, skipped);
        }
        return started > 0 ? 1 : 0;
    }

    private void onRead(Receive receive, long bytes) {
        receive.reading -= bytes;
        if (receive.reading > 0 || receive.readPosition < receive.readLimit) return;
        Peer peer = engine.peer(receive.peer);
        engine.outbound.control(peer, Wire.READ, receive.remoteId, 0);
        receive.missing -= receive.readLimit;
        if (receive.missing == 0) finish(peer, receive);
    }

    /** How many of the first bytes the receiver reads itself. */
    private long readShare(Peer peer, RemoteMemory memory, Receive receive, boolean senderAway) {
        long bytes = receive.limit;
        if (memory.mover() != RemoteMemory.Mover.PROCESSOR) return 0;
        // A peer that is not running, or that has this rank's message to read, would only be late with its half.
        if (crowded || peer.rendezvousSends > 0) return bytes;
        // An end that waits does the work of one that computes.
        if (senderAway != receive.detached) return senderAway ? bytes : 0;
        return (bytes / 2) & -4096;
    }

    private void expose(Peer peer, Receive receive) {
        if (receive.exposureKeys.length < peer.rails.length) receive.exposureKeys = new long[peer.rails.length];
        for (int rail = 0; rail < peer.rails.length; rail++) {
            RemoteMemory memory = peer.rails[rail].remoteMemory();
            long key = memory == null
                    ? RemoteMemory.REFUSED
                    : memory.expose(receive.region, receive.offset, receive.limit);
            receive.exposureKeys[rail] = key;
            receive.exposed |= key != RemoteMemory.REFUSED;
        }
    }

    /** The rail's remote memory, if it may be used on this transfer's memory and pays for so many bytes. */
    private static @Nullable RemoteMemory reachable(Rail rail, Transfer transfer, long bytes) {
        if (bytes == 0 || transfer.owner != null || transfer.region.address() == 0 || !transfer.region.alive())
            return null;
        RemoteMemory memory = rail.remoteMemory();
        return memory != null && bytes >= memory.worthwhileBytes() ? memory : null;
    }

    private void enrol(Transfer transfer) {
        registry.add(transfer);
        if (transfer.moves == null) transfer.moves = new Moves(transfer);
        transfer.moves.protocol = this;
    }

    private void finishIfOver(Peer peer, Send send) {
        if (!send.streaming && send.writing == 0 && !send.awaitsRead) finish(peer, send);
    }

    private void finish(Peer peer, Transfer transfer) {
        if (transfer instanceof Send send) {
            peer.rendezvousSends--;
            engine.outbound.settle(peer, send);
        }
        retire(peer, transfer);
        if (!transfer.region.alive()) transfer.fail(Failure.MEMORY_CLOSED);
        engine.finish(transfer);
    }

    private void retire(Peer peer, Transfer transfer) {
        registry.remove(transfer);
        if (!transfer.exposed) return;
        transfer.exposed = false;
        int rails = transfer instanceof Send ? 1 : peer.rails.length;
        for (int rail = 0; rail < rails && !engine.transportsClosed(); rail++) {
            long key = transfer instanceof Receive receive ? receive.exposureKeys[rail] : ((Send) transfer).exposureKey;
            RemoteMemory memory = peer.rails[rail].remoteMemory();
            if (memory != null && key != RemoteMemory.REFUSED) memory.conceal(key);
        }
    }
}
