package io.rankwire.internal.protocol.order;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.Contexts;
import io.rankwire.internal.protocol.match.Matcher;
import io.rankwire.internal.protocol.match.PostedQueue;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.protocol.match.Unexpected;
import io.rankwire.internal.protocol.rendezvous.RendezvousReceiver;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongHashSet;

/**
 * The receiver's side of {@link HeldSends}: matches receives with messages whose envelopes stay with their senders.
 *
 * <p>An offer is always the first held message of its key, and says whether it is the first of its channel. It is
 * accepted only for the first receive that it fits, and only if no earlier held message fits that receive too. So the
 * pairs are those that would have formed had all envelopes arrived. Any other offer is declined and forgotten, unless
 * the program has probed for it: a poll does not wait for the answer, so the offer stays open for the next.
 */
public final class Offers {
    /** A program that polls for ever new tags starts over at this many. */
    private static final int MAX_PROBED = 1 << 16;

    private record Offer(
            long key, long signature, long size, long sendId, int label, boolean first, boolean senderAway) {
        Offer asFirst() {
            return new Offer(key, signature, size, sendId, label, true, senderAway);
        }
    }

    /** A peer that holds sends for this rank. */
    private static final class Holder {
        final Connection peer;
        final RendezvousReceiver rendezvous;

        /** The keys, of one tag or any, that probes have asked it for. */
        final LongHashSet probed = new LongHashSet();

        /** Under each key that a receive could find them by. */
        final Long2ObjectHashMap<Offer> open = new Long2ObjectHashMap<>();

        final Long2ObjectHashMap<Offer> openById = new Long2ObjectHashMap<>();

        Holder(Connection peer, RendezvousReceiver rendezvous) {
            this.rendezvous = rendezvous;
            this.peer = peer;
        }

        Offer close(Offer offer) {
            open.remove(offer.key);
            if (offer.first) open.remove(Wire.anyTag(offer.key));
            openById.remove(offer.sendId);
            return offer;
        }
    }

    private final Matcher matcher;
    private final Contexts contexts;
    private final Agenda agenda;
    private final Map<Integer, Holder> holders = new LinkedHashMap<>();

    public Offers(Matcher matcher, Contexts contexts, Agenda agenda) {
        this.matcher = matcher;
        this.contexts = contexts;
        this.agenda = agenda;
    }

    /** Whether a new receive has to {@link #solicit}. */
    public boolean hasHolders() {
        return !holders.isEmpty();
    }

    /** Asks for the held message that a receive or a probe fits. It was posted just now. */
    public void solicit(Receive receive) {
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
    public void refuseAll(Context context) {
        for (Holder holder : holders.values()) ask(holder, Wire.key(context.channel(), Transfer.ANY), true);
    }

    void onOffer(Connection peer, RendezvousReceiver rendezvous, long key, long signature, long address) {
        long flags = Raw.getLong(address + Wire.OFFER_FLAGS);
        var offer = new Offer(
                key,
                signature,
                Raw.getLong(address + Wire.OFFER_SIZE),
                Raw.getLong(address + Wire.OFFER_ID),
                (int) Raw.getLong(address + Wire.OFFER_LABEL),
                (flags & Wire.FIRST_OF_CHANNEL) != 0,
                (flags & Wire.SENDER_AWAY) != 0);
        place(holders.computeIfAbsent(peer.rank, _ -> new Holder(peer, rendezvous)), offer);
    }

    void onFirst(Connection peer, long sendId) {
        Holder holder = holders.get(peer.rank);
        Offer offer = holder == null ? null : holder.openById.get(sendId);
        if (holder != null && offer != null) place(holder, holder.close(offer).asFirst());
    }

    void onWithdraw(Connection peer, long sendId) {
        Holder holder = holders.get(peer.rank);
        Offer offer = holder == null ? null : holder.openById.get(sendId);
        if (holder != null && offer != null) decline(peer, holder.close(offer), false);
    }

    /** A peer holds nothing any more, or is gone. */
    void forget(Connection peer) {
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
        else if (news) holder.peer.control(Wire.WANT, key, 0);
    }

    private void place(Holder holder, Offer offer) {
        Connection peer = holder.peer;
        Receive receive = matcher.receives.peek(offer.key, peer.rank, true);
        if (receive != null && receive.takesAnyTag() && !offer.first) {
            // That receive is about to get an earlier message, and then a later receive may want this one.
            decline(peer, offer, true);
        } else if (receive != null) {
            matcher.receives.withdraw(receive);
            receive.match(peer.rank, offer.key, offer.label, offer.signature, offer.size);
            peer.offersTaken++;
            holder.rendezvous.clear(receive, offer.sendId, 0, 0, offer.senderAway);
        } else if (showToProbes(peer, offer)) {
            peer.control(Wire.CLAIMED, offer.sendId, 0);
        } else if (contexts.isClosed(Wire.channel(offer.key))) {
            peer.control(Wire.WITHDRAWN, offer.sendId, 0);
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
    private boolean showToProbes(Connection peer, Offer offer) {
        PostedQueue probes = matcher.probes;
        for (Receive probe; (probe = probes.peek(offer.key, peer.rank, offer.first)) != null; ) {
            probes.withdraw(probe);
            if (probe.claiming) {
                Unexpected message = matcher.newMessage(peer.rank, offer.label, offer.key, offer.signature, offer.size);
                message.sendId = offer.sendId;
                message.senderAway = offer.senderAway;
                message.remoteAddress = 0;
                peer.offersTaken++;
                matcher.keepFor(probe, message);
                return true;
            }
            probe.match(peer.rank, offer.key, offer.label, offer.signature, offer.size);
            agenda.finish(probe);
        }
        return false;
    }

    private void decline(Connection peer, Offer offer, boolean again) {
        peer.control(Wire.DECLINE, offer.sendId, again ? 1 : 0);
    }
}
