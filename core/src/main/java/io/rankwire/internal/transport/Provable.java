package io.rankwire.internal.transport;

import java.util.List;

/**
 * A transport whose paths between hosts may look right and still carry nothing, as behind a firewall. {@link PathTrials}
 * tries them after {@code meet} and before {@code reach}, and polls the transport meanwhile.
 */
public interface Provable {
    /** A question on one path, which is repeated until it is answered or closed. */
    interface Trial {
        /** Moves on, and returns whether the peer has answered. */
        boolean advance();

        void close();
    }

    /** Names, for a user to read, the paths that lanes to a peer's host may take. Loopback needs no proof. */
    List<String> pathsTo(int peer);

    /** Starts to try one of {@link #pathsTo}. */
    Trial ask(int peer, String path);

    /** Whether it has other paths to a peer, which it takes only once those of {@link #pathsTo} are dropped. */
    boolean hasSparePaths(int peer);

    /** Whether a lane on a silent path fails by itself, so that a path without an alternative needs no trial. */
    boolean noticesSilence();

    /** Gives up a path between this host and another, which either of them has named. */
    void drop(int host, String path);
}
