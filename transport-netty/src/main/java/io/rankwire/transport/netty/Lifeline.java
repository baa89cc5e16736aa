package io.rankwire.transport.netty;

import java.io.IOException;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** What one lane remembers of its succession of connections. */
final class Lifeline {
    /** How many it has had. */
    long connections;

    /**
     * At least the stamp of any hello that this end has said or accepted. Only a greater one is accepted, which settles
     * crossed calls, and keeps a late hello from undoing a newer connection.
     */
    long stamp;

    /** Why the last connection was ended or doubted, until the next is made. */
    @Nullable
    IOException trouble;

    /** The address that this end dialled for the present connection, if that is not the rail's own. */
    @Nullable
    InetAddress detour;

    /** While on a detour: when to try the rail again, and how often it has been tried. */
    long returnNs;

    int returns;

    /** Where the stream stood at the last resumption, and for how many in a row and since when it has stood there. */
    long stuckAt = -1;

    int stuckConnections;
    long stuckSinceNs;

    /** From an answer. The hello that bears this stamp comes on another connection, perhaps later, and must still win. */
    void onPeerStamp(long theirs) {
        stamp = Math.max(stamp, theirs - 1);
    }

    /** For a hello. Of two that cross, the lower rank's is the greater. */
    long nextStamp(boolean lower) {
        stamp = (stamp | 1) + (lower ? 2 : 1);
        return stamp;
    }
}
