package io.rankwire.internal.protocol.order;

import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.match.Send;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is kept about a send from when it first needs an answer of its receiver's. */
public final class Ticket {
    /** Whether it uses up one of the requests to send that its peer has to keep. */
    boolean charged;

    /** Whether it is known that a probe has set it aside. */
    boolean claimed;

    /** What it fails with if the receiver forgets it, once that has been asked. */
    @Nullable
    Failure withdrawal;

    /** What a call of {@code cancel} waits for. */
    @Nullable
    Cancellation cancellation;

    HeldSends.@Nullable Hold hold;

    /** A blank ticket for a send that is starting. */
    static Ticket issue(Send send) {
        if (send.ticket == null) send.ticket = new Ticket();
        Ticket ticket = of(send);
        ticket.claimed = false;
        ticket.withdrawal = null;
        return ticket;
    }

    static Ticket of(Send send) {
        return (Ticket) Objects.requireNonNull(send.ticket);
    }

    /** Whether the receiver has been asked to forget it because of a failure. */
    boolean isRecalled() {
        return withdrawal != null && withdrawal.kind() != Failure.Kind.CANCELLED;
    }
}
