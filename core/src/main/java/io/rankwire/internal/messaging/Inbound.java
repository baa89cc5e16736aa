package io.rankwire.internal.messaging;

import io.rankwire.internal.memory.Raw;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Brings envelopes and receives together, holds the messages that come early, and returns their credit. */
final class Inbound {
    private static final int SPARE_ARRIVALS = 4096;
    private static final Failure SPOILED = new Failure(
            Failure.Kind.OTHER, -1, "the sender could not read the message, most likely as its arena was closed");

    private final Engine engine;
    private final long creditBatch;
    final PostedQueue receives = new PostedQueue();
    final PostedQueue probes = new PostedQueue();
    private final UnexpectedQueue unexpected = new UnexpectedQueue();
    private final ArrayDeque<Arrival> spare = new ArrayDeque<>();

    Inbound(Engine engine, Limits limits) {
        this.engine = engine;
        this.creditBatch = limits.window() / 4;
    }

    void start(Receive receive) {
        Failure obstacle = receive.context.failure;
        if (obstacle == null && takeEarlyMessage(receive)) return;
        if (obstacle == null) obstacle = engine.departures.obstacleTo(receive);
        if (obstacle != null) {
            engine.finish(receive, obstacle);
            return;
        }
        (receive.probe ? probes : receives).post(receive);
        engine.offers.solicit(receive);
    }

    /** Fails a receive with {@code cause} if it is unmatched. */
    void withdraw(Receive receive, Failure cause) {
        if ((receive.probe ? probes : receives).withdraw(receive)) engine.finish(receive, cause);
    }

    /** Fails the chosen among a context's unmatched receives and probes, and returns whether there were any. */
    boolean failReceives(Context context, Predicate<Receive> chosen, Failure cause) {
        List<Receive> unmatched = receives.of(context);
        unmatched.addAll(probes.of(context));
        boolean any = false;
        for (Receive receive : unmatched) {
            if (!chosen.test(receive)) continue;
            withdraw(receive, cause);
            any = true;
        }
        return any;
    }

    List<Receive> unmatched() {
        List<Receive> all = receives.toList();
        all.addAll(probes.toList());
        return all;
    }

    List<Arrival> arrivals() {
        return unexpected.toList();
    }

    void onEager(Peer peer, long word0, long key, long signature, long address, int bytes) {
        int size = Wire.eagerBytes(word0);
        peer.bytesReceived += size;
        Receive receive = receives.take(key, peer.rank);
        if (receive != null) {
            receive.match(peer.rank, key, Wire.label(word0), signature, size);
            repay(peer, size);
            if (bytes == size) {
                receive.deliver(0, address, bytes, engine.mayTouch(receive));
                finish(receive);
                return;
            }
            peer.eagerReceive = receive;
        } else if (engine.contexts.isClosed(Wire.channel(key)) || engine.contexts.hasFailed(key)) {
            repay(peer, size);
        } else {
            Arrival arrival = newArrival(peer, Wire.label(word0), key, signature, size);
            arrival.buffer = engine.pool.take(size);
            peer.eagerArrival = arrival;
            keep(arrival);
        }
        peer.eagerBytes = size;
        peer.eagerReceived = 0;
        onMore(peer, address, bytes);
    }

    void onMore(Peer peer, long address, int bytes) {
        Receive receive = peer.eagerReceive;
        Arrival arrival = peer.eagerArrival;
        if (receive != null) receive.deliver(peer.eagerReceived, address, bytes, engine.mayTouch(receive));
        else if (arrival != null) Raw.copy(address, arrival.buffer + peer.eagerReceived, bytes);
        peer.eagerReceived += bytes;
        if (peer.eagerReceived == peer.eagerBytes) endEager(peer);
    }

    void onEagerSpoiled(Peer peer) {
        if (peer.eagerReceive != null) peer.eagerReceive.fail(SPOILED);
        if (peer.eagerArrival != null) peer.eagerArrival.spoiled = true;
        peer.eagerReceived = peer.eagerBytes;
        endEager(peer);
    }

    void onAnnounce(Peer peer, long word0, long key, long signature, long address) {
        long size = Raw.getLong(address);
        long sendId = Raw.getLong(address + 8);
        boolean senderAway = Wire.eagerBytes(word0) != 0;
        Receive receive = receives.take(key, peer.rank);
        if (receive != null) {
            receive.match(peer.rank, key, Wire.label(word0), signature, size);
            engine.rendezvous.clear(
                    peer, receive, sendId, Raw.getLong(address + 16), Raw.getLong(address + 24), senderAway);
        } else if (engine.contexts.isClosed(Wire.channel(key))) {
            engine.outbound.control(peer, Wire.WITHDRAWN, sendId, 1);
        } else {
            Arrival arrival = newArrival(peer, Wire.label(word0), key, signature, size);
            arrival.sendId = sendId;
            arrival.senderAway = senderAway;
            arrival.remoteAddress = Raw.getLong(address + 16);
            arrival.remoteKey = Raw.getLong(address + 24);
            keep(arrival);
        }
    }

    /** Until this rank hears of a failure too, dropping a message would give its receive the one behind it. */
    void onWithdraw(Peer peer, long sendId, boolean afterFailure) {
        Arrival arrival = unexpected.findAnnouncement(peer.rank, sendId);
        if (arrival == null) {
            engine.offers.onWithdraw(peer, sendId); // Or else its CLEAR or DECLINE is on the way, and is the answer.
            return;
        }
        if ((afterFailure || arrival.claim != 0) && !engine.contexts.hasFailed(arrival.key)) {
            if (afterFailure) arrival.recalled = true;
            else engine.outbound.control(peer, Wire.CLAIMED, sendId, 0);
            return;
        }
        discard(peer, arrival);
        engine.outbound.control(peer, Wire.WITHDRAWN, sendId, 0);
    }

    /** Turns away the early messages of a context that is closing. */
    void discardArrivals(Context context) {
        for (Arrival arrival : unexpected.of(context)) {
            Peer peer = engine.peer(arrival.source);
            if (arrival.sendId != 0) engine.outbound.control(peer, Wire.WITHDRAWN, arrival.sendId, 1);
            discard(peer, arrival);
        }
    }

    /** Announcements stay, until their senders hear of the failure and withdraw them. */
    void discardFailedPayloads(Context context) {
        for (Arrival arrival : unexpected.of(context)) {
            if (!engine.contexts.hasFailed(arrival.key)) continue;
            if (arrival.sendId == 0) discard(engine.peer(arrival.source), arrival);
            else if (arrival.recalled) onWithdraw(engine.peer(arrival.source), arrival.sendId, true);
        }
    }

    /** Ends what a peer that is gone left unfinished. Its whole messages can still be received, so an announcement
     * ahead of one stays, to fail the receive that would otherwise get the wrong message. */
    void dropUnfinished(Peer peer, Failure cause) {
        engine.offers.forget(peer);
        if (peer.eagerReceive != null) peer.eagerReceive.fail(cause);
        if (peer.eagerArrival != null) discard(peer, peer.eagerArrival);
        endEager(peer);
        if (unexpected.isEmpty()) return;
        Set<Integer> channelsWithMore = new HashSet<>();
        for (Arrival arrival : unexpected.toList().reversed()) {
            if (arrival.source != peer.rank) continue;
            if (arrival.sendId == 0) channelsWithMore.add(Wire.channel(arrival.key));
            else if (!channelsWithMore.contains(Wire.channel(arrival.key))) discard(peer, arrival);
        }
    }

    /** Keeps an offered message for the probe that has claimed it. */
    void claimOffer(Peer peer, Offers.Offer offer, Receive probe) {
        Arrival arrival = newArrival(peer, offer.label(), offer.key(), offer.signature(), offer.size());
        arrival.sendId = offer.sendId();
        arrival.senderAway = offer.senderAway();
        arrival.remoteAddress = 0;
        unexpected.add(arrival);
        probe.claim = unexpected.claim(arrival);
    }

    static void spoil(Receive receive) {
        receive.fail(SPOILED);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean takeEarlyMessage(Receive receive) {
        Arrival arrival = unexpected.peek(receive);
        if (arrival == null) return false;
        receive.match(arrival.source, arrival.key, arrival.label, arrival.signature, arrival.size);
        Peer peer = engine.peer(arrival.source);
        if (arrival.sendId != 0 && peer.departure != null) {
            engine.finish(receive, peer.departure);
        } else if (receive.probe) {
            if (receive.claiming) receive.claim = unexpected.claim(arrival);
            engine.finish(receive);
            return true;
        } else if (arrival.sendId != 0) {
            engine.rendezvous.clear(
                    peer, receive, arrival.sendId, arrival.remoteAddress, arrival.remoteKey, arrival.senderAway);
        } else if (arrival == peer.eagerArrival) {
            receive.deliver(0, arrival.buffer, peer.eagerReceived, true);
            peer.eagerReceive = receive;
        } else {
            if (arrival.spoiled) spoil(receive);
            receive.deliver(0, arrival.buffer, arrival.size, true);
            finish(receive);
        }
        discard(peer, arrival);
        return true;
    }

    private void endEager(Peer peer) {
        Receive receive = peer.eagerReceive;
        peer.eagerReceive = null;
        peer.eagerArrival = null;
        if (receive != null) finish(receive);
    }

    private void finish(Receive receive) {
        if (!receive.region.alive()) receive.fail(Failure.MEMORY_CLOSED);
        engine.finish(receive);
    }

    private Arrival newArrival(Peer peer, int label, long key, long signature, long size) {
        Arrival arrival = spare.isEmpty() ? new Arrival() : spare.pop();
        arrival.source = peer.rank;
        arrival.key = key;
        arrival.label = label;
        arrival.signature = signature;
        arrival.size = size;
        arrival.sendId = 0;
        arrival.spoiled = false;
        arrival.claim = 0;
        arrival.recalled = false;
        return arrival;
    }

    private void keep(Arrival arrival) {
        unexpected.add(arrival);
        while (arrival.claim == 0 && !probes.isEmpty()) {
            Receive probe = probes.take(arrival.key, arrival.source);
            if (probe == null) return;
            probe.match(arrival.source, arrival.key, arrival.label, arrival.signature, arrival.size);
            if (probe.claiming) probe.claim = unexpected.claim(arrival);
            engine.finish(probe);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void discard(Peer peer, Arrival arrival) {
        unexpected.remove(arrival);
        if (arrival.sendId == 0) {
            engine.pool.give(arrival.buffer, arrival.size);
            repay(peer, arrival.size);
        }
        if (peer.eagerArrival == arrival) peer.eagerArrival = null;
        if (spare.size() < SPARE_ARRIVALS) spare.push(arrival);
    }

    /** Returns credit in batches, so that it costs a frame only now and then. */
    private void repay(Peer peer, long size) {
        peer.creditOwed += size + Limits.ENVELOPE_BYTES;
        if (peer.creditOwed < creditBatch) return;
        engine.outbound.control(peer, Wire.CREDIT, peer.creditOwed, 0);
        peer.creditOwed = 0;
    }
}
