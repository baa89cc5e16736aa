package io.rankwire.internal.protocol.credit;

import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;

/** What this rank may still make one peer keep for it: bytes of eager messages, and requests to send. */
public final class Allowance {
    /** After a refusal, so many messages go by rendezvous before it asks again. */
    private static final int PATIENCE = 16;

    public final long eagerLimit;

    /** Up to here a message is eager even if it could be copied once. A limit that the user has set holds for all. */
    public final long alwaysEager;

    private final Connection connection;
    private final Limits limits;
    private long window;
    private long credit;
    private long requests;
    private boolean borrowing;
    private int patience;

    public Allowance(Connection connection, Limits limits) {
        this.connection = connection;
        this.limits = limits;
        eagerLimit = limits.eagerLimit(connection.cost);
        alwaysEager = limits.forcedEagerLimit().isPresent() ? eagerLimit : Limits.MIN_EAGER_BYTES;
        window = limits.firstWindow();
        credit = window;
    }

    public boolean covers(long bytes) {
        return bytes + Limits.ENVELOPE_BYTES <= credit;
    }

    public void spend(long bytes) {
        credit -= bytes + Limits.ENVELOPE_BYTES;
    }

    /** For an eager message that never left. */
    public void refund(long bytes) {
        credit += bytes + Limits.ENVELOPE_BYTES;
    }

    public boolean takeRequest() {
        if (requests >= Limits.requests(window)) return false;
        requests++;
        return true;
    }

    public void returnRequest() {
        requests--;
    }

    /** Asks for a larger window for a message that it does not cover. Returns whether an answer is to come. */
    public boolean borrowFor(long bytes) {
        if (borrowing || window >= limits.largestWindow() || patience-- > 0) return borrowing;
        borrowing = true;
        connection.control(Wire.BORROW, bytes + Limits.ENVELOPE_BYTES, 0);
        return true;
    }

    public void onCredit(long bytes) {
        credit += bytes;
    }

    public void onLoan(long bytes) {
        borrowing = false;
        patience = bytes == 0 ? PATIENCE : 0;
        window += bytes;
        credit += bytes;
    }

    public void onReclaim() {
        long unused = Math.min(credit, window - limits.firstWindow());
        window -= unused;
        credit -= unused;
        connection.control(Wire.REPAYMENT, unused, 0);
    }
}
