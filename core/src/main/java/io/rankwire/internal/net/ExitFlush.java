package io.rankwire.internal.net;

import io.rankwire.internal.control.Daemons;

/**
 * Holds up the exit of a JVM whose program did not close its job, while finished sends are still in the process. The
 * rank's progress thread, a daemon, keeps running meanwhile and sends them.
 */
public final class ExitFlush implements AutoCloseable {
    private static final int PATIENCE_MS = 2_000;

    private final Thread hook;
    private volatile boolean holding;

    public ExitFlush(Runnable wake) {
        hook = new Thread(() -> linger(wake), "rankwire-exit-flush");
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // A job that runs inside a shutdown hook has to be closed there.
        }
    }

    /** Says whether the transport holds bytes that would be lost. */
    public void holding(boolean now) {
        if (holding != now) holding = now;
    }

    @Override
    public void close() {
        holding = false;
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook has started, and now has nothing to wait for.
        }
    }

    private void linger(Runnable wake) {
        for (int waitedMs = 0; holding && waitedMs < PATIENCE_MS; waitedMs++) {
            wake.run();
            Daemons.sleep(1);
        }
    }
}
