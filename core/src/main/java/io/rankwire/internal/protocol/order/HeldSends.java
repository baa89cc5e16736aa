package io.rankwire.internal.protocol.order;

import io.rankwire.internal.protocol.match.KeyedQueues;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.protocol.match.TransferQueue;
import io.rankwire.internal.protocol.rendezvous.RendezvousSender;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sends to one peer whose envelopes must stay here, because they have no credit.
 *
 * <p>They are released in order as credit returns. Until then a receive must still be able to match one, so each is
 * offered once it is the first of its key, again once it is the first of its channel, and whenever the peer asks for it.
 * An offered send keeps its place until the peer accepts it. {@link Offers} is the other side.
 */
@SuppressWarnings("ReferenceEquality")
final class HeldSends {
    private static final int BY_KEY = 0;
    private static final int BY_CHANNEL = 1;
    private static final int OFFERS_PER_PASS = 64;

    /** One send's place among them. */
    static final class Hold {
        private final Send send;
        private final KeyedQueues.Node<Hold> byKey = new KeyedQueues.Node<>(this);
        private final KeyedQueues.Node<Hold> byChannel = new KeyedQueues.Node<>(this);
        private boolean due;
        private boolean toldFirst;

        /** Whether the peer may have declined it without knowing that it is first. */
        private boolean again;

        private Hold(Send send) {
            this.send = send;
        }
    }

    private final Connection to;
    private final RendezvousSender rendezvous;
    private final TransferQueue<Send> order = new TransferQueue<>();
    private final KeyedQueues<Hold> queues = new KeyedQueues<>();
    private final ArrayDeque<Hold> due = new ArrayDeque<>();

    HeldSends(Connection to, RendezvousSender rendezvous) {
        this.to = to;
        this.rendezvous = rendezvous;
    }

    /** Whether a new send with this key would overtake one that some receive could take instead. */
    boolean blocks(long key) {
        return (Wire.isCollective(key) ? firstOfKey(key) : firstOfChannel(key)) != null;
    }

    void add(Send send) {
        var hold = new Hold(send);
        Ticket.of(send).hold = hold;
        send.stage = Send.Stage.HELD;
        order.add(send);
        queues.add(hold.byKey, send.key(), BY_KEY);
        queues.add(hold.byChannel, Wire.channel(send.key()), BY_CHANNEL);
        if (firstOfKey(send.key()) == hold) schedule(hold);
    }

    /** Does nothing to a send that is not held. */
    void remove(Send send) {
        Hold hold = Ticket.of(send).hold;
        if (hold == null) return;
        long key = send.key();
        boolean ledKey = firstOfKey(key) == hold;
        boolean ledChannel = isFirst(hold);
        Ticket.of(send).hold = null;
        order.remove(send);
        queues.remove(hold.byKey);
        queues.remove(hold.byChannel);
        if (ledKey) schedule(firstOfKey(key));
        if (ledChannel) schedule(firstOfChannel(key));
    }

    /** The oldest, or null. */
    @Nullable
    Send first() {
        return order.first();
    }

    /** Those on one of the peer's channels. */
    List<Send> on(int channel) {
        return queues.toList(channel, BY_CHANNEL).stream()
                .map(hold -> hold.send)
                .toList();
    }

    void onWant(long key) {
        boolean anyTag = Wire.tag(key) == Transfer.ANY && !Wire.isCollective(key);
        schedule(anyTag ? firstOfChannel(key) : firstOfKey(key));
    }

    void onDeclined(Hold hold, boolean again) {
        hold.send.stage = Send.Stage.HELD;
        if (again || hold.again) schedule(hold);
    }

    boolean hasOffersDue() {
        return !due.isEmpty();
    }

    /** Call it only while no envelope waits to leave, which an offer must not overtake. Returns a count of the work. */
    int sendOffers() {
        int work = 0;
        for (; work < OFFERS_PER_PASS && !due.isEmpty() && to.main.isFlushed(); work++) {
            Hold hold = due.remove();
            hold.due = false;
            if (Ticket.of(hold.send).hold == hold) offer(hold);
        }
        return work;
    }

    private void offer(Hold hold) {
        boolean first = isFirst(hold);
        if (hold.send.stage == Send.Stage.HELD) {
            hold.again = false;
            rendezvous.offer(hold.send, first);
        } else if (first && !hold.toldFirst) {
            hold.again = true;
            to.control(Wire.FIRST, rendezvous.idOf(hold.send), 0);
        }
        hold.toldFirst = first;
    }

    private void schedule(@Nullable Hold hold) {
        if (hold == null || hold.due) return;
        hold.due = true;
        due.add(hold);
    }

    /** A collective's messages have no order but that within their key. */
    private boolean isFirst(Hold hold) {
        return !hold.send.collective && firstOfChannel(hold.send.key()) == hold;
    }

    private @Nullable Hold firstOfKey(long key) {
        return queues.first(key, BY_KEY);
    }

    private @Nullable Hold firstOfChannel(long key) {
        return queues.first(Wire.channel(key), BY_CHANNEL);
    }
}
