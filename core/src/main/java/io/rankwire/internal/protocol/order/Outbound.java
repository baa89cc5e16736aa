package io.rankwire.internal.protocol.order;

import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Pump;
import io.rankwire.internal.protocol.credit.Allowance;
import io.rankwire.internal.protocol.eager.EagerSender;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.TransferQueue;
import io.rankwire.internal.protocol.rendezvous.RendezvousSender;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.internal.transport.endpoint.Poller;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gets the messages for one peer under way, in order: eagerly if they are small and have credit, and otherwise by
 * rendezvous. What the lane has no room for waits in the backlog, and what the peer has no room for in {@link HeldSends}.
 */
public final class Outbound extends Pump {
    private static final int FRAMES_PER_PASS = 64;
    private static final Failure REFUSED =
            new Failure(Failure.Kind.OTHER, -1, "the receiver closed the communicator without receiving the message");

    public final Allowance allowance;
    public final RendezvousSender rendezvous;
    private final Connection to;
    private final EagerSender eager;
    private final Agenda agenda;
    private final Poller poller;

    /** Sends that have their credit, but whose envelope or eager payload has not left. */
    private final TransferQueue<Send> backlog = new TransferQueue<>();

    /** Null while no send is held. */
    private @Nullable HeldSends held;

    /** Whether anything has happened that could release the first held send. */
    private boolean stirred;

    public Outbound(
            Connection to,
            Allowance allowance,
            EagerSender eager,
            RendezvousSender rendezvous,
            Agenda agenda,
            Poller poller) {
        this.to = to;
        this.allowance = allowance;
        this.eager = eager;
        this.rendezvous = rendezvous;
        this.agenda = agenda;
        this.poller = poller;
    }

    /** Sends a small message at once, or does nothing and returns false. */
    public boolean sendNow(long key, int label, Region region, long offset, int bytes) {
        if (!allowance.covers(bytes) || bytes > allowance.eagerLimit || !backlog.isEmpty() || to.departure != null) {
            return false;
        }
        if ((held != null && held.blocks(key)) || !EagerSender.sendWhole(to, key, label, region, offset, bytes))
            return false;
        allowance.spend(bytes);
        return true;
    }

    public void start(Send send) {
        boolean small = isSmall(send);
        // A rank that only sends has had no reason to look for returned credit.
        if (small && !allowance.covers(send.bytes)) poller.poll(true);
        Failure obstacle = send.context.failure != null ? send.context.failure : to.departure;
        if (obstacle != null) {
            agenda.finish(send, obstacle);
            return;
        }
        if ((held != null && held.blocks(send.key())) || !charge(send, small)) {
            hold(send);
            return;
        }
        if (backlog.isEmpty()) {
            push(send);
            if (hasLeft(send)) {
                if (send.stage != Send.Stage.REQUESTED) eager.finish(send);
                return;
            }
        }
        if (send.owner != null && send.stage != Send.Stage.TO_REQUEST) eager.takeSnapshot(send);
        backlog.add(send);
        agenda.keepPumping(this);
    }

    /** Fails a send with {@code cause} if it is unmatched. That may take a round trip. */
    public void withdraw(Send send, Failure cause) {
        switch (send.stage) {
            case EAGER, TO_REQUEST -> {
                backlog.remove(send);
                drop(send, cause);
            }
            case HELD -> drop(send, cause);
            case REQUESTED -> {
                Ticket ticket = Ticket.of(send);
                boolean cancel = cause.kind() == Failure.Kind.CANCELLED;
                // A cancel can be refused, so a failure has to ask again.
                if (cancel ? ticket.withdrawal != null || ticket.claimed : ticket.isRecalled()) return;
                ticket.withdrawal = cause;
                to.control(Wire.WITHDRAW, rendezvous.idOf(send), cancel ? 0 : 1);
            }
            case EAGER_UNDER_WAY, CLEARED -> {}
        }
    }

    /** What is done once a {@link #withdraw} has had its effect, or the send has been matched after all. */
    public Operation answerToWithdrawal(Send send) {
        if (send.isDone() || send.stage != Send.Stage.REQUESTED || Ticket.of(send).claimed) return Operation.FINISHED;
        Ticket ticket = Ticket.of(send);
        if (ticket.cancellation == null) ticket.cancellation = new Cancellation(send);
        return ticket.cancellation;
    }

    /** Withdraws the sends of a context, in which the peer is {@code member}. */
    public void withdrawAll(Context context, int member, Failure cause) {
        if (held != null) {
            List<Send> sends = new ArrayList<>(held.on(context.channelAt(member)));
            sends.addAll(held.on(context.channelAt(member) | Wire.COLLECTIVE_CHANNEL));
            for (Send send : sends) {
                if (!send.isDone()) withdraw(send, cause);
            }
        }
        TransferQueue<Send> unsent =
                backlog.extract(send -> context.equals(send.context) && send.stage != Send.Stage.EAGER_UNDER_WAY);
        for (Send send = unsent.poll(); send != null; send = unsent.poll()) drop(send, cause);
        for (Send send : rendezvous.sends()) {
            if (context.equals(send.context) && !send.isDone()) withdraw(send, cause);
        }
    }

    /** Fails all sends that still wait to leave, and moves no more bytes. The rest wait for {@link #abandonAll}. */
    public void stop(Failure cause) {
        for (Send send = backlog.poll(); send != null; send = backlog.poll()) drop(send, cause);
        for (Send send; held != null && (send = held.first()) != null; ) {
            if (send.stage == Send.Stage.HELD) drop(send, cause);
            else held.remove(send);
        }
        held = null;
        rendezvous.stop();
    }

    /** Fails the sends in a rendezvous, whose memory the peer can no longer reach. */
    public void abandonAll(Failure cause) {
        for (Send send : rendezvous.sends()) settle(send);
        rendezvous.abandonAll(cause);
    }

    /** Whether all its unfinished sends wait for nothing but their receives. */
    public boolean awaitsOnlyReceives() {
        return rendezvous.sends().stream()
                .allMatch(send -> send.stage == Send.Stage.REQUESTED && Ticket.of(send).withdrawal == null);
    }

    /** Takes a receiver's answer to a request or an offer. Returns false if the frame makes no sense. */
    public boolean onAnswer(int kind, long sendId, long word, long address, int bytes) {
        Send send = rendezvous.requested(sendId);
        if (send == null) return false;
        Ticket ticket = Ticket.of(send);
        if (kind == Wire.DECLINE && ticket.withdrawal == null) return onDecline(send, word != 0);
        if (ticket.hold != null && (kind == Wire.CLEAR_TO_SEND || kind == Wire.CLAIMED)) to.offersGiven++;
        settle(send);
        if (kind == Wire.CLEAR_TO_SEND) return rendezvous.onClearToSend(send, word, address, bytes);
        if (kind == Wire.CLAIMED) {
            ticket.claimed = true;
            if (!ticket.isRecalled()) ticket.withdrawal = null;
        } else {
            rendezvous.abandon(send, ticket.withdrawal != null ? ticket.withdrawal : REFUSED);
        }
        return true;
    }

    public void onWant(long key) {
        if (held != null) held.onWant(key);
        stir();
    }

    /** Says that credit has come. */
    public void stir() {
        if (held == null) return;
        stirred = true;
        agenda.keepPumping(this);
    }

    @Override
    protected boolean hasWork() {
        return !backlog.isEmpty() || (held != null && (stirred || held.hasOffersDue()));
    }

    @Override
    protected int pump() {
        int work = to.pump();
        if (held != null && stirred) work += release(held);
        for (Send send = backlog.first(); send != null && work < FRAMES_PER_PASS; send = backlog.first()) {
            work += push(send);
            if (!hasLeft(send)) break;
            backlog.remove(send);
            if (send.stage != Send.Stage.REQUESTED) eager.finish(send);
        }
        return held != null && backlog.isEmpty() ? work + held.sendOffers() : work;
    }

    private boolean onDecline(Send send, boolean again) {
        HeldSends.Hold hold = Ticket.of(send).hold;
        if (hold == null || held == null) return false;
        rendezvous.retract(send);
        held.onDeclined(hold, again);
        stir();
        return true;
    }

    private void hold(Send send) {
        Ticket.issue(send);
        if (held == null) held = new HeldSends(to, rendezvous);
        held.add(send);
        agenda.keepPumping(this);
    }

    /** Moves held sends to the backlog for as long as they get credit. One that is offered waits for its answer. */
    private int release(HeldSends sends) {
        stirred = false;
        for (Send send = sends.first(); send != null; send = sends.first()) {
            // Memory whose owner may be away cannot be copied now.
            if (send.stage != Send.Stage.HELD || !charge(send, send.owner == null && isSmall(send))) return 0;
            sends.remove(send);
            backlog.add(send);
        }
        held = null;
        to.control(Wire.RESUME, 0, 0);
        return 1;
    }

    private boolean isSmall(Send send) {
        return send.bytes <= allowance.eagerLimit
                && !send.synchronous
                && send.staged == null
                && (send.bytes <= allowance.alwaysEager || !rendezvous.copiesOnce(send));
    }

    /** Chooses a send's protocol and pays for it, or returns false if it must be held. */
    private boolean charge(Send send, boolean small) {
        if (small && allowance.covers(send.bytes)) {
            allowance.spend(send.bytes);
            send.stage = Send.Stage.EAGER;
            return true;
        }
        if ((small && allowance.borrowFor(send.bytes)) || !allowance.takeRequest()) return false;
        Ticket.issue(send).charged = true;
        send.stage = Send.Stage.TO_REQUEST;
        return true;
    }

    /** Hands some of a send to the lane, and returns the number of frames. */
    private int push(Send send) {
        if (send.stage == Send.Stage.TO_REQUEST) return rendezvous.request(send) ? 1 : 0;
        return eager.push(to, send);
    }

    private static boolean hasLeft(Send send) {
        return send.stage == Send.Stage.EAGER_UNDER_WAY
                ? send.position == send.bytes
                : send.stage == Send.Stage.REQUESTED;
    }

    private void drop(Send send, Failure cause) {
        if (send.stage == Send.Stage.EAGER) allowance.refund(send.bytes);
        if (send.ticket != null) settle(send);
        eager.releaseSnapshot(send);
        agenda.finish(send, cause);
    }

    /** The receiver no longer has to keep, or to be offered, a send. */
    private void settle(Send send) {
        Ticket ticket = Ticket.of(send);
        if (ticket.charged) allowance.returnRequest();
        ticket.charged = false;
        if (held != null) held.remove(send);
        stir();
        Cancellation cancellation = ticket.cancellation;
        ticket.cancellation = null;
        if (cancellation != null) agenda.finish(cancellation);
    }
}
