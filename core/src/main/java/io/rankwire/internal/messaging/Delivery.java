package io.rankwire.internal.messaging;

import io.rankwire.internal.status.RankSets;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Follows whether the sends that had finished when it was made have left this process for good. */
final class Delivery extends Operation implements Task {
    /** A lane that breaks sooner was closed by its peer, which wanted no more. */
    private static final long STUCK_NS = 2_000_000_000;

    /** No transport reports that it has drained, so look again soon. */
    static final long RECHECK_NS = 2_000_000;

    private final Engine engine;
    private final BitSet receivers = new BitSet();
    private final long startNs;
    private boolean delivered;
    private boolean cutOff;

    Delivery(Engine engine) {
        this.engine = engine;
        this.startNs = engine.nanoTime();
        for (Peer peer : engine.peersInContact()) {
            if (peer.departure == null && peer.rank != engine.rank()) receivers.set(peer.rank, peer.envelopesSent > 0);
        }
        delivered = receivers.isEmpty() || engine.transportsDrained();
    }

    @Override
    public int advance() {
        if (isDone() || (!delivered && !engine.transportsDrained())) return 0;
        // A transport also counts as drained once it has dropped what was for a peer that it lost.
        cutOff = !delivered
                && engine.nanoTime() - startNs > STUCK_NS
                && receivers.stream().anyMatch(rank -> engine.peer(rank).broken);
        delivered = true;
        engine.finish(this);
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
        return "sends that had finished have not reached " + (receivers.cardinality() > 1 ? "all of " : "")
                + RankSets.describe(receivers)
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
