package io.rankwire;

import io.rankwire.internal.control.HostedToken;

/**
 * A meeting point in this process for one job, from {@link Rankwire#openJoinToken}. It holds a thread and a socket until
 * that job has ended or it is closed. Thread-safe.
 *
 * {@snippet :
 * try (JoinToken token = Rankwire.openJoinToken(JoinOptions.defaults())) {
 *     runTasksAndWait(token.text());
 * }
 * }
 */
public final class JoinToken implements AutoCloseable {
    private final HostedToken hosted;

    JoinToken(HostedToken hosted) {
        this.hosted = hosted;
    }

    /** {@return what ranks give to {@link JoinOptions#token}; it holds the job's secret, so keep it out of logs} */
    public String text() {
        return hosted.text();
    }

    /**
     * Refuses further ranks, and ends the job if it still runs: the calls of its ranks then throw {@link
     * RankwireException}. Closing again does nothing.
     */
    @Override
    public void close() {
        hosted.close();
    }

    /** {@return where it listens, without the secret} */
    @Override
    public String toString() {
        return "JoinToken" + hosted;
    }
}
