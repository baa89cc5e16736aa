package io.rankwire.internal.messaging;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.spi.Lane;
import java.util.ArrayList;
import java.util.List;

/**
 * Gets messages under way, in order: whole if they are small and the receiver has credit left, and otherwise as an
 * announcement. What a lane has no room for waits here, and what the receiver has no room for in {@link HeldSends}.
 */
final class Outbound {
    /** Pieces for one peer in one pass, so that sending and receiving take turns while their data is in the cache. */
    static final int PIECES_PER_PASS = 4;

    private final Engine engine;
    private final List<Peer> busy = new ArrayList<>();

    /** Where the payload of a control frame is put together. */
    final RawRegion scratch;

    Outbound(Engine engine, long scratch) {
        this.engine = engine;
        this.scratch = new RawRegion().at(scratch);
    }

    /** Sends a small message at once, or does nothing and returns false. */
    boolean sendNow(Peer peer, long key, int label, Region region, long offset, int bytes) {
        long cost = (long) bytes + Limits.ENVELOPE_BYTES;
        if (cost > peer.credit || bytes > peer.eagerLimit || !peer.backlog.isEmpty() || peer.departure != null) {
            return false;
        }
        if (peer.held != null && peer.held.blocks(key)) return false;
        long word0 = Wire.envelope(Wire.EAGER, label, bytes, peer.envelopesSent);
        if (peer.main.lane().send(word0, key, 0, region, offset, bytes) == Lane.FULL) return false;
        peer.envelopesSent++;
        peer.main.bytesSent += bytes;
        peer.credit -= cost;
        return true;
    }

    void start(Send send) {
        Peer peer = engine.peer(send.peer);
        boolean small = isSmall(peer, send);
        // A rank that only sends has had no reason to look for returned credit.
        if (small && costOf(send) > peer.credit) engine.pollTransports();
        Failure obstacle = send.context.failure != null ? send.context.failure : peer.departure;
        if (obstacle != null) {
            engine.finish(send, obstacle);
            return;
        }
        HeldSends held = peer.held;
        if ((held != null && held.blocks(send.key())) || !charge(peer, send, small)) {
            if (held == null) peer.held = held = new HeldSends(engine, peer);
            held.add(send);
            return;
        }
        if (peer.backlog.isEmpty()) {
            push(peer, send);
            if (hasLeft(send)) {
                if (send.stage != Send.Stage.ANNOUNCED) finishEager(send);
                return;
            }
        }
        if (send.owner != null && send.stage != Send.Stage.UNANNOUNCED) takeSnapshot(send);
        peer.backlog.add(send);
        markBusy(peer);
    }

    /** Readies a held send for the backlog, if there is credit for it. */
    boolean admit(Peer peer, Send send, boolean mayBeEager) {
        return charge(peer, send, mayBeEager && isSmall(peer, send));
    }

    /** The receiver no longer has to keep, or to be offered, a send. */
    void settle(Peer peer, Send send) {
        if (send.charged) peer.announcementCredit++;
        send.charged = false;
        if (peer.held != null) {
            peer.held.remove(send);
            peer.held.stir();
        }
        answerCancel(send);
    }

    void answerCancel(Send send) {
        Withdrawal withdrawal = send.withdrawal;
        if (withdrawal == null) return;
        send.withdrawal = null;
        engine.finish(withdrawal);
    }

    void onCredit(Peer peer, long bytes) {
        peer.credit += bytes;
        if (peer.held != null) peer.held.stir();
    }

    /**
     * Hands a lane a piece of a send, as {@link Lane#send} does. A copy from an arena that closes meanwhile does
     * nothing, so such a message's last piece leaves only once it is known that all copies took place.
     */
    int sendPiece(Lane lane, long word0, long word1, long word2, Send send, long restBytes) {
        long offset = send.offset + send.position;
        int bytes = (int) Math.min(restBytes, 1 << 30);
        if (!send.region.closeable()) return lane.send(word0, word1, word2, send.region, offset, bytes);
        if (bytes > Lane.WHOLE_BYTES) {
            return lane.send(word0, word1, word2, send.region, offset, (bytes - 1) & -Lane.CUT_BYTES);
        }
        send.region.copyTo(offset, scratch.address(), bytes);
        return send.region.alive() ? lane.send(word0, word1, word2, scratch, 0, bytes) : Lane.FULL;
    }

    private boolean isSmall(Peer peer, Send send) {
        return send.bytes <= peer.eagerLimit && !send.synchronous && !engine.rendezvous.copiesOnce(peer, send);
    }

    private static boolean charge(Peer peer, Send send, boolean small) {
        if (small && costOf(send) <= peer.credit) {
            peer.credit -= costOf(send);
            send.stage = Send.Stage.EAGER;
        } else if (peer.announcementCredit > 0) {
            peer.announcementCredit--;
            send.charged = true;
            send.stage = Send.Stage.UNANNOUNCED;
        } else {
            return false;
        }
        return true;
    }

    /** Sends a control frame on a peer's main rail. It needs no credit, and waits only for room. */
    void control(Peer peer, int kind, long word1, long word2) {
        control(peer, peer.main, kind, word1, word2, 0);
    }

    /** Sends a control frame whose payload is the first {@code bytes} of {@link #scratch}. */
    void control(Peer peer, Rail rail, int kind, long word1, long word2, int bytes) {
        if (Wire.isCountedControl(kind)) peer.controlsSent++;
        if (peer.departure == null && !rail.control(kind, word1, word2, scratch, bytes)) markBusy(peer);
    }

    void notice(int kind, Context context, int member, long word, Region payload, int bytes) {
        if (engine.isClosing()) return;
        Peer peer = engine.peer(context.rankOf(member));
        payload.copyTo(0, scratch.address(), bytes);
        control(peer, peer.main, kind, context.idAt(member), word, bytes);
    }

    void markBusy(Peer peer) {
        if (!peer.busy) {
            peer.busy = true;
            busy.add(peer);
        }
    }

    boolean hasWork() {
        return !busy.isEmpty();
    }

    int pump() {
        int work = 0;
        for (int i = busy.size() - 1; i >= 0; i--) {
            Peer peer = busy.get(i);
            for (Rail rail : peer.rails) work += rail.flush();
            work += pumpBacklog(peer) + engine.rendezvous.pump(peer);
            if (peer.held != null) work += peer.held.pump();
            if (!peer.hasWork()) {
                peer.busy = false;
                busy.set(i, busy.getLast());
                busy.removeLast();
            }
        }
        return work;
    }

    /** Fails a send with {@code cause} if it is unmatched. That may take a round trip. */
    void withdraw(Send send, Failure cause) {
        Peer peer = engine.peer(send.peer);
        switch (send.stage) {
            case EAGER, UNANNOUNCED -> {
                peer.backlog.remove(send);
                drop(peer, send, cause);
            }
            case HELD -> drop(peer, send, cause);
            case ANNOUNCED -> {
                boolean cancel = cause.kind() == Failure.Kind.CANCELLED;
                // A cancel can be refused, so a failure has to ask again.
                if (cancel ? send.withdrawing || send.claimed : send.isRecalled()) return;
                send.withdrawing = true;
                send.withdrawalCause = cause;
                control(peer, Wire.WITHDRAW, send.id, cancel ? 0 : 1);
            }
            case EAGER_UNDER_WAY, CLEARED -> {}
        }
    }

    void withdrawAll(Context context, Failure cause) {
        for (int member = 0; member < context.size(); member++) {
            HeldSends held = engine.heldFor(context.rankOf(member));
            if (held == null) continue;
            for (Send send : held.on(context.channelAt(member))) withdraw(send, cause);
            for (Send send : held.on(context.channelAt(member) | Context.COLLECTIVE_CHANNEL)) withdraw(send, cause);
        }
        for (Peer peer : List.copyOf(busy)) {
            TransferQueue<Send> unsent = peer.backlog.extract(
                    send -> context.equals(send.context) && send.stage != Send.Stage.EAGER_UNDER_WAY);
            for (Send send = unsent.poll(); send != null; send = unsent.poll()) drop(peer, send, cause);
        }
        for (Transfer transfer : engine.rendezvous.transfers()) {
            if (transfer instanceof Send send && context.equals(send.context) && !send.isDone()) withdraw(send, cause);
        }
    }

    /** Fails all sends that still wait to leave for a peer. */
    void dropBacklog(Peer peer, Failure cause) {
        for (Send send = peer.backlog.poll(); send != null; send = peer.backlog.poll()) drop(peer, send, cause);
        HeldSends held = peer.held;
        if (held == null) return;
        for (Send send = held.first(); send != null; send = held.first()) {
            if (send.stage == Send.Stage.HELD) drop(peer, send, cause);
            else held.remove(send); // It is offered, and ends with the announced ones.
        }
        peer.held = null;
    }

    private int pumpBacklog(Peer peer) {
        int work = 0;
        for (Send send = peer.backlog.first(); send != null && work < 64; send = peer.backlog.first()) {
            work += push(peer, send);
            if (!hasLeft(send)) break;
            peer.backlog.remove(send);
            if (send.stage != Send.Stage.ANNOUNCED) finishEager(send);
        }
        return work;
    }

    /** Hands some of a send to the lane, and returns the number of frames. */
    private int push(Peer peer, Send send) {
        if (send.stage == Send.Stage.UNANNOUNCED) return engine.rendezvous.announce(peer, send) ? 1 : 0;
        Lane lane = peer.main.lane();
        int frames = 0;
        if (send.stage == Send.Stage.EAGER) {
            long word0 = Wire.envelope(Wire.EAGER, send.label, send.bytes, peer.envelopesSent);
            // Dropping a message that cannot be read would give its receive the one behind it.
            int taken = send.region.alive()
                    ? sendPiece(lane, word0, send.key(), send.signature, send, send.bytes)
                    : lane.send(word0, send.key(), send.signature, scratch, 0, 0);
            if (taken == Lane.FULL) return 0;
            peer.envelopesSent++;
            peer.main.bytesSent += send.bytes;
            send.stage = Send.Stage.EAGER_UNDER_WAY;
            send.position = taken;
            frames++;
        }
        for (; send.position < send.bytes && frames < PIECES_PER_PASS; frames++) {
            int rest = (int) (send.bytes - send.position);
            boolean alive = send.region.alive();
            int taken = alive
                    ? sendPiece(lane, Wire.MORE, 0, 0, send, rest)
                    : lane.send(Wire.SPOILED, 0, rest, scratch, 0, 0);
            if (taken == Lane.FULL) break;
            send.position += alive ? taken : rest;
        }
        return frames;
    }

    private static boolean hasLeft(Send send) {
        return send.stage == Send.Stage.EAGER_UNDER_WAY
                ? send.position == send.bytes
                : send.stage == Send.Stage.ANNOUNCED;
    }

    private void finishEager(Send send) {
        if (!send.region.alive()) send.fail(Failure.MEMORY_CLOSED);
        releaseSnapshot(send);
        engine.finish(send);
    }

    private void drop(Peer peer, Send send, Failure cause) {
        if (send.stage == Send.Stage.EAGER) peer.credit += costOf(send);
        settle(peer, send);
        releaseSnapshot(send);
        engine.finish(send, cause);
    }

    /** Later sends queue behind this one, so it must be able to go on while the owner of its memory is away. */
    private void takeSnapshot(Send send) {
        send.snapshot = engine.pool.take(send.bytes);
        send.region.copyTo(send.offset, send.snapshot, send.bytes);
        send.region = new RawRegion().at(send.snapshot);
        send.offset = 0;
    }

    private void releaseSnapshot(Send send) {
        if (send.snapshot != 0) engine.pool.give(send.snapshot, send.bytes);
        send.snapshot = 0;
    }

    void putScratch(int index, long value) {
        Raw.putLong(scratch.address() + (long) index * Long.BYTES, value);
    }

    private static long costOf(Send send) {
        return send.bytes + Limits.ENVELOPE_BYTES;
    }
}
