package io.rankwire.internal.messaging;

import io.rankwire.internal.memory.Raw;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The receiver's side of {@link HeldSends}: matches receives with messages whose envelopes stay with their senders.
 *
 * <p>An offer is always the first held message of its key, and says whether it is the first of its channel. It is
 * accepted only for the first receive that it fits, and only if no earlier held message fits that receive too. So the
 * pairs are those that would have formed had all envelopes arrived. Any other offer is declined and forgotten, unless
 * the program has probed for it: a poll does not wait for the answer, so the offer stays open for the next.
 */
final class Offers {
    /** A program that polls for ever new tags starts over at this many. */
    private static final int MAX_PROBED = 1 << 16;

    record Offer(long key, long signature, long size, long sendId, int label, boolean first, boolean senderAway) {
        Offer asFirst() {
            return new Offer(key, signature, size, sendId, label, true, senderAway);
        }
    }

    /** A peer that holds sends for this rank. */
    private static final class Holder {
        final Peer peer;

        /** The keys, of one tag or any, that probes have asked it for. */
        final Set<Long> probed = new HashSet<>();

        /** Under each key that a receive could find them by. */
        final Map<Long, Offer> open = new HashMap<>();

        final Map<Long, Offer> openById = new HashMap<>();

        Holder(Peer peer) {
            this.peer = peer;
        }

        Offer close(Offer offer) {
            open.remove(offer.key, offer);
            open.remove(Wire.anyTag(offer.key), offer);
            openById.remove(offer.sendId);
            return offer;
        }
    }

    private final Engine engine;
    private final Map<Integer, Holder> holders = new LinkedHashMap<>();

    Offers(Engine engine) {
        this.engine = engine;
    }

    /** Asks for the held message that a receive or a probe fits. It was posted just now. */
    void solicit(Receive receive) {
        if (holders.isEmpty()) return;
        long key = receive.key();
        for (Holder holder : holdersFor(receive)) {
            if (receive.matched) return;
            if (holder.probed.size() == MAX_PROBED) holder.probed.clear();
            boolean news = !receive.probe || holder.probed.add(key);
            ask(holder, key, news);
        }
    }

    /** Turns away the held messages of a context that has closed. Each refusal brings the offer of the next. */
    void refuseAll(Context context) {
        for (Holder holder : holders.values()) ask(holder, Wire.key(context.channel(), Transfer.ANY), true);
    }

    void onOffer(Peer peer, long key, long signature, long address) {
        long flags = Raw.getLong(address + Wire.OFFER_FLAGS);
        var offer = new Offer(
                key,
                signature,
                Raw.getLong(address + Wire.OFFER_SIZE),
                Raw.getLong(address + Wire.OFFER_ID),
                (int) Raw.getLong(address + Wire.OFFER_LABEL),
                (flags & Wire.FIRST_OF_CHANNEL) != 0,
                (flags & Wire.SENDER_AWAY) != 0);
        place(holders.computeIfAbsent(peer.rank, _ -> new Holder(peer)), offer);
    }

    void onFirst(Peer peer, long sendId) {
        Holder holder = holders.get(peer.rank);
        Offer offer = holder == null ? null : holder.openById.get(sendId);
        if (holder != null && offer != null) place(holder, holder.close(offer).asFirst());
    }

    void onWithdraw(Peer peer, long sendId) {
        Holder holder = holders.get(peer.rank);
        Offer offer = holder == null ? null : holder.openById.get(sendId);
        if (holder != null && offer != null) decline(peer, holder.close(offer), false);
    }

    /** A peer holds nothing any more, or is gone. */
    void forget(Peer peer) {
        holders.remove(peer.rank);
    }

    private List<Holder> holdersFor(Receive receive) {
        if (receive.peer == Transfer.ANY) return List.copyOf(holders.values());
        Holder holder = holders.get(receive.peer);
        return holder == null ? List.of() : List.of(holder);
    }

    private void ask(Holder holder, long key, boolean news) {
        Offer offer = holder.open.get(key);
        if (offer != null) place(holder, holder.close(offer));
        else if (news) engine.outbound.control(holder.peer, Wire.WANT, key, 0);
    }

    private void place(Holder holder, Offer offer) {
        Peer peer = holder.peer;
        Receive receive = engine.inbound.receives.peek(offer.key, peer.rank, true);
        if (receive != null && receive.takesAnyTag() && !offer.first) {
            // That receive is about to get an earlier message, and then a later receive may want this one.
            decline(peer, offer, true);
        } else if (receive != null) {
            take(engine.inbound.receives, receive, peer, offer);
            engine.rendezvous.clear(peer, receive, offer.sendId, 0, 0, offer.senderAway);
        } else if (showToProbes(peer, offer)) {
            engine.outbound.control(peer, Wire.CLAIMED, offer.sendId, 0);
        } else if (engine.contexts.isClosed(Wire.channel(offer.key))) {
            engine.outbound.control(peer, Wire.WITHDRAWN, offer.sendId, 1);
        } else if (holder.probed.contains(offer.key)
                || (offer.first && holder.probed.contains(Wire.anyTag(offer.key)))) {
            holder.open.put(offer.key, offer);
            if (offer.first) holder.open.put(Wire.anyTag(offer.key), offer);
            holder.openById.put(offer.sendId, offer);
        } else {
            decline(peer, offer, false);
        }
    }

    /** Returns whether one has claimed it. */
    private boolean showToProbes(Peer peer, Offer offer) {
        PostedQueue probes = engine.inbound.probes;
        for (Receive probe; (probe = probes.peek(offer.key, peer.rank, offer.first)) != null; ) {
            boolean claiming = probe.claiming;
            take(probes, probe, peer, offer);
            if (claiming) engine.inbound.claimOffer(peer, offer, probe);
            engine.finish(probe);
            if (claiming) return true;
        }
        return false;
    }

    private static void take(PostedQueue queue, Receive receive, Peer peer, Offer offer) {
        queue.withdraw(receive);
        receive.match(peer.rank, offer.key, offer.label, offer.signature, offer.size);
        peer.offersTaken += receive.probe && !receive.claiming ? 0 : 1;
    }

    private void decline(Peer peer, Offer offer, boolean again) {
        engine.outbound.control(peer, Wire.DECLINE, offer.sendId, again ? 1 : 0);
    }
}
