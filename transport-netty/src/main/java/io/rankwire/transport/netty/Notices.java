package io.rankwire.transport.netty;

import java.io.IOException;
import java.net.InetAddress;
import java.util.EnumMap;
import java.util.Map;

/** Tells the operator of resumed connections: of each kind at once, and then at most once a minute. */
final class Notices {
    private static final long PAUSE_NS = 60_000_000_000L;

    private enum Kind {
        RESUMED("resumed its TCP connection"),
        MOVED("moved its TCP connection off a rail that fails"),
        RETURNED("moved its TCP connection back to its rail");

        final String deed;

        Kind(String deed) {
            this.deed = deed;
        }
    }

    private final int rank;
    private final Map<Kind, Long> toldNs = new EnumMap<>(Kind.class);
    private long count;

    Notices(int rank) {
        this.rank = rank;
    }

    /** For the end that has dialled, so that one resumption gives one line. Call it before the lifeline has changed. */
    void onResumed(TcpLane lane, InetAddress address, boolean detour, long nowNs) {
        count++;
        Lifeline line = lane.lifeline;
        Kind kind = detour == (line.detour != null) ? Kind.RESUMED : detour ? Kind.MOVED : Kind.RETURNED;
        Long lastNs = toldNs.get(kind);
        if (lastNs != null && nowNs - lastNs < PAUSE_NS) return;
        toldNs.put(kind, nowNs);
        IOException cause = line.trouble;
        System.getLogger("io.rankwire")
                .log(
                        System.Logger.Level.WARNING,
                        "rank " + rank + " " + kind.deed + ", to rank " + lane.peer + " at " + address.getHostAddress()
                                + (cause == null ? "" : " (" + cause.getMessage() + ")")
                                + "; nothing is lost; resumptions by this rank so far: " + count);
    }
}
