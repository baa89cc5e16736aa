package io.rankwire.internal.protocol.order;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.eager.EagerReceiver;
import io.rankwire.internal.protocol.match.Contexts;
import io.rankwire.internal.protocol.match.Matcher;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Unexpected;
import io.rankwire.internal.protocol.rendezvous.RendezvousReceiver;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import java.util.HashSet;
import java.util.Set;

/** Brings one peer's messages to their receives, whichever protocol they come by, and turns away those that get none. */
public final class Inbound {
    public final Connection from;
    public final EagerReceiver eager;
    public final RendezvousReceiver rendezvous;
    private final Matcher matcher;
    private final Contexts contexts;
    private final Offers offers;
    private final Agenda agenda;

    public Inbound(
            EagerReceiver eager,
            RendezvousReceiver rendezvous,
            Matcher matcher,
            Contexts contexts,
            Offers offers,
            Agenda agenda) {
        this.from = eager.connection;
        this.eager = eager;
        this.rendezvous = rendezvous;
        this.matcher = matcher;
        this.contexts = contexts;
        this.offers = offers;
        this.agenda = agenda;
    }

    /** Whether an envelope is the next that was sent, and follows the whole of the one before. It is then counted. */
    public boolean acceptsEnvelope(long word0) {
        return eager.missingBytes() == 0 && Wire.hasSequence(word0, from.envelopesReceived++);
    }

    /** Gives a new receive or probe the unexpected message that it fits. */
    public void deliver(Unexpected message, Receive receive) {
        Failure departure = message.sendId == 0 ? null : from.departure;
        if (receive.probe && departure == null) {
            matcher.show(message, receive);
            return;
        }
        receive.match(message);
        if (message.sendId == 0) {
            eager.deliver(message, receive);
            return;
        }
        long sendId = message.sendId;
        matcher.forget(message);
        if (departure != null) agenda.finish(receive, departure);
        else rendezvous.clear(receive, sendId, message.remoteAddress, message.remoteKey, message.senderAway);
    }

    public void onRequestToSend(long word0, long key, long signature, long address) {
        long size = Raw.getLong(address + Wire.REQUEST_SIZE);
        long sendId = Raw.getLong(address + Wire.REQUEST_ID);
        long remoteAddress = Raw.getLong(address + Wire.REQUEST_ADDRESS);
        long remoteKey = Raw.getLong(address + Wire.REQUEST_KEY);
        boolean senderAway = Wire.eagerBytes(word0) != 0;
        Receive receive = matcher.receives.take(key, from.rank);
        if (receive != null) {
            receive.envelope = from.envelopesReceived;
            receive.match(from.rank, key, Wire.label(word0), signature, size);
            rendezvous.clear(receive, sendId, remoteAddress, remoteKey, senderAway);
        } else if (contexts.isClosed(Wire.channel(key))) {
            from.control(Wire.WITHDRAWN, sendId, 0);
        } else {
            Unexpected message = matcher.newMessage(from.rank, Wire.label(word0), key, signature, size);
            message.envelope = from.envelopesReceived;
            message.sendId = sendId;
            message.senderAway = senderAway;
            message.remoteAddress = remoteAddress;
            message.remoteKey = remoteKey;
            matcher.keep(message);
        }
    }

    /** Takes a frame about the peer's held sends. */
    public void onHeld(int kind, long word1, long word2, long address) {
        switch (kind) {
            case Wire.OFFER -> offers.onOffer(from, rendezvous, word1, word2, address);
            case Wire.FIRST -> offers.onFirst(from, word1);
            default -> offers.forget(from);
        }
    }

    /** Until this rank hears of a failure too, dropping a message would give its receive the one behind it. */
    public void onWithdraw(long sendId, boolean afterFailure) {
        Unexpected message = matcher.unexpected.findRequest(from.rank, sendId);
        if (message == null) offers.onWithdraw(from, sendId); // Or else its answer is on the way.
        else if ((!afterFailure && message.claim == 0) || contexts.hasFailed(message.key)) turnAway(message);
        else if (afterFailure) message.recalled = true;
        else from.control(Wire.CLAIMED, sendId, 0);
    }

    /** Drops an unexpected message, and tells its sender if that waits. */
    public void turnAway(Unexpected message) {
        if (message.sendId == 0) {
            eager.discard(message);
        } else {
            from.control(Wire.WITHDRAWN, message.sendId, 0);
            matcher.forget(message);
        }
    }

    /**
     * Ends what the peer left unfinished, and moves no more bytes. Its whole messages can still be received, so a request
     * ahead of one stays, to fail the receive that would otherwise get the wrong message.
     */
    public void stop(Failure cause) {
        rendezvous.stop();
        offers.forget(from);
        eager.dropUnfinished(cause);
        if (matcher.unexpected.isEmpty()) return;
        Set<Integer> channelsWithMore = new HashSet<>();
        for (Unexpected message : matcher.unexpected.toList().reversed()) {
            if (message.source != from.rank) continue;
            if (message.sendId == 0) channelsWithMore.add(Wire.channel(message.key));
            else if (!channelsWithMore.contains(Wire.channel(message.key))) matcher.forget(message);
        }
    }
}
