package io.rankwire.internal.progress;

import io.rankwire.internal.transport.endpoint.Poller;

/** One pass over all of a rank's work, by whichever thread holds the lock. */
final class ProgressLoop {
    private final Poller poller;
    private final Agenda agenda;
    private final Halt halt;

    /** Changes whenever the application polls. */
    long applicationPasses;

    ProgressLoop(Poller poller, Agenda agenda, Halt halt) {
        this.poller = poller;
        this.agenda = agenda;
        this.halt = halt;
    }

    /** A pass by the application. Slow transports are polled only now and then, unless {@code all}. */
    int progress(boolean all) {
        applicationPasses++;
        return pass(all);
    }

    /** Returns a count of the work done. */
    int pass(boolean all) {
        if (halt.closing && hasStopped()) return 0;
        try {
            return poller.poll(all) + agenda.advance();
        } catch (RuntimeException | Error e) {
            halt.set(e);
            throw e;
        }
    }

    void runTimers(long nowNs) {
        if (!hasStopped()) agenda.runTimers(nowNs);
    }

    boolean hasUnattendedWork() {
        return agenda.hasDetachedOperations() || hasOwnWork();
    }

    /** Whether there is work that no arriving frame would bring up. */
    boolean hasOwnWork() {
        return agenda.hasWork() || poller.needsPoll();
    }

    boolean hasStopped() {
        return halt.cause != null || poller.isClosed();
    }
}
