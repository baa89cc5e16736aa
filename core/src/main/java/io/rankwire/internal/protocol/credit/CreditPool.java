package io.rankwire.internal.protocol.credit;

import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Connections;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.internal.transport.endpoint.PeerTable;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * A rank's memory for unexpected messages, as its peers' windows. It returns their credit as it receives their messages,
 * and lends to those whose window is too small. When the pool runs dry, peers that have fallen silent are asked to repay.
 */
public final class CreditPool {
    /** How many borrowers are looked at for each loan that is refused. */
    private static final int LOOKS = 8;

    /** A window holds at least so many of the messages that it was borrowed for. */
    private static final int MESSAGES_PER_LOAN = 4;

    /** One peer's window. */
    public final class Account {
        private final Connection connection;
        private long lent;
        private long owed;
        private long batch = limits.firstWindow() / 4;

        /** Its count of envelopes when it was last looked at. */
        private long seen;

        private Account(Connection connection) {
            this.connection = connection;
        }

        /** A message no longer takes room here. Credit goes back in batches, so that it costs a frame only now and then. */
        public void received(long bytes) {
            owed += bytes + Limits.ENVELOPE_BYTES;
            if (owed >= batch) returnCredit();
        }

        private void returnCredit() {
            connection.control(Wire.CREDIT, owed, 0);
            owed = 0;
        }

        private void lend(long bytes) {
            lent += bytes;
            free -= bytes;
            batch = (limits.firstWindow() + lent) / 4;
            borrowers.remove(this);
            if (lent > 0) borrowers.add(this);
        }
    }

    private final Limits limits;
    private final PeerTable<Account> accounts;

    /** The one that was looked at least recently first, without those that have been asked to repay. */
    private final SequencedSet<Account> borrowers = new LinkedHashSet<>();

    private long free;

    public CreditPool(Connections connections, Limits limits) {
        this.limits = limits;
        this.free = limits.pool();
        accounts = new PeerTable<>() {
            @Override
            protected Account create(int rank) {
                return new Account(connections.get(rank));
            }
        };
    }

    public Account accountOf(int rank) {
        return accounts.get(rank);
    }

    /** Windows double, so that a peer asks only a few times. */
    public void onBorrow(int rank, long cost) {
        Account account = accounts.get(rank);
        long window = limits.firstWindow() + account.lent;
        long wanted = Math.min(Math.max(window, MESSAGES_PER_LOAN * cost), limits.largestWindow() - window);
        long loan = free >= Math.min(wanted, cost) ? Math.clamp(wanted, 0, free) : 0;
        if (loan < wanted) reclaimFromIdlePeers();
        account.seen = -1;
        if (loan > 0) account.lend(loan);
        account.connection.control(Wire.LOAN, loan, 0);
    }

    /** Returns false if the frame makes no sense. */
    public boolean onRepayment(int rank, long bytes) {
        Account account = accounts.get(rank);
        if (bytes < 0 || bytes > account.lent) return false;
        account.lend(-bytes);
        return true;
    }

    /** A peer is gone. */
    public void close(int rank) {
        Account account = accounts.find(rank);
        if (account != null) account.lend(-account.lent);
    }

    private void reclaimFromIdlePeers() {
        for (int looks = Math.min(LOOKS, borrowers.size()); looks > 0; looks--) {
            Account account = borrowers.removeFirst();
            long envelopes = account.connection.envelopesReceived;
            if (account.seen != envelopes) {
                account.seen = envelopes;
                borrowers.add(account);
                continue;
            }
            if (account.owed > 0) account.returnCredit();
            account.connection.control(Wire.RECLAIM, 0, 0);
        }
    }
}
