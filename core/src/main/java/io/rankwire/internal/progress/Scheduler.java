package io.rankwire.internal.progress;

/** The engine's clock and its way of waiting. A simulation brings its own. Any thread may call it. */
public interface Scheduler {
    long nanoTime();

    /** How many empty polls a waiting thread makes before it starts to give way. */
    int spins();

    /**
     * Lets other threads run for a moment and returns true, or returns false if it is time to sleep.
     *
     * @param idleNs how long the polls have been empty
     * @param turns how often it has given way in that time
     */
    boolean giveWay(long idleNs, int turns);

    /** As {@link java.util.concurrent.locks.LockSupport#parkNanos(long)}. */
    void park(long nanos);

    void unpark(Thread thread);

    /** Whether time passes only while threads park, so that nothing may wait by polling alone. */
    default boolean isVirtual() {
        return false;
    }

    /** Runs the engine's background loop on a new thread, which it returns. */
    Thread startBackground(String name, Runnable loop);
}
