package io.rankwire.internal.job;

/** Runs an action if the JVM exits while a job is open. */
final class ExitHook {
    private final Thread thread;

    ExitHook(Runnable action) {
        thread = new Thread(action, "rankwire-exit");
        try {
            Runtime.getRuntime().addShutdownHook(thread);
        } catch (IllegalStateException exiting) {
            // A job that runs inside a shutdown hook has to be closed there.
        }
    }

    void remove() {
        try {
            Runtime.getRuntime().removeShutdownHook(thread);
        } catch (IllegalStateException exiting) {
            // It has started, and finds the job closed.
        }
    }
}
