package io.rankwire.internal.protocol.lifecycle;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Task;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.status.RankSets;
import io.rankwire.internal.transport.endpoint.Endpoints;
import io.rankwire.internal.transport.endpoint.Poller;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows whether the sends that had finished when it was made have left this process for good. */
final class Delivery extends Operation implements Task {
    /** A lane that breaks sooner was closed by its peer, which wanted no more. */
    private static final long STUCK_NS = 2_000_000_000;

    /** No transport reports that it has drained, so look again soon. */
    static final long RECHECK_NS = 2_000_000;

    private final Agenda agenda;
    private final Poller poller;
    private final List<Presence> receivers;
    private final long startNs;
    private boolean delivered;
    private boolean cutOff;

    Delivery(List<Presence> peers, Endpoints endpoints, Agenda agenda) {
        this.agenda = agenda;
        this.poller = endpoints.poller();
        this.startNs = agenda.nanoTime();
        receivers = new ArrayList<>();
        for (Presence peer : peers) {
            Connection to = peer.connection;
            if (to.departure == null && to.rank != endpoints.self() && to.envelopesSent + to.offersGiven > 0)
                receivers.add(peer);
        }
        delivered = receivers.isEmpty() || poller.drained();
    }

    @Override
    public int advance() {
        if (isDone() || (!delivered && !poller.drained())) return 0;
        // A transport also counts as drained once it has dropped what was for a peer that it lost.
        cutOff = !delivered
                && agenda.nanoTime() - startNs > STUCK_NS
                && receivers.stream().anyMatch(peer -> peer.broken);
        delivered = true;
        agenda.finish(this);
        return 1;
    }

    @Override
    public long arm() {
        return RECHECK_NS;
    }

    /** What was lost, once the wait is over, or null. */
    @Nullable
    String loss(long timeoutNs) {
        if (delivered && !cutOff) return null;
        var ranks = new BitSet();
        for (Presence peer : receivers) ranks.set(peer.connection.rank);
        return "sends that had finished have not reached " + (receivers.size() > 1 ? "all of " : "")
                + RankSets.describe(ranks)
                + (cutOff
                        ? ", because a connection broke"
                        : " within " + timeoutNs / 1_000_000 + " ms; if a rank may be stopped for longer,"
                                + " raise RANKWIRE_CLOSE_TIMEOUT");
    }

    @Override
    public String describe() {
        return "the exit, handing over its last messages";
    }
}
