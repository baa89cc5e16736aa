package io.rankwire.launcher.job;

import io.rankwire.launcher.Signals;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs a job, and again from the start if it fails in a way that another attempt could cure. Signals go to the latest. */
public final class Attempts {
    private final IntFunction<Supervisor> supervisors;
    private final String description;
    private @Nullable Supervisor latest;

    /** The signal that has told {@code jrun} to end, or 0. */
    private int signal;

    private Attempts(IntFunction<Supervisor> supervisors, String description) {
        this.supervisors = supervisors;
        this.description = description;
    }

    /**
     * Returns the last attempt's exit status.
     *
     * @param supervisors makes that of an attempt, counting from 0
     * @param description what {@code jrun status} shows
     */
    public static int run(int maxRestarts, IntFunction<Supervisor> supervisors, String description)
            throws InterruptedException {
        return new Attempts(supervisors, description).run(maxRestarts);
    }

    private int run(int maxRestarts) throws InterruptedException {
        for (int attempt = 0; ; attempt++) {
            Supervisor supervisor = supervisors.apply(attempt);
            synchronized (this) {
                if (signal != 0) return 128 + signal;
                latest = supervisor;
            }
            // First, so that the ranks' JVMs start while this one does the rest.
            supervisor.start();
            if (attempt == 0) Signals.install(this::stop, () -> latest().report(), name -> latest().passOn(name));
            int status = supervisor.await(description);
            if (status == 0 || attempt == maxRestarts || !supervisor.isWorthRepeating()) return status;
            supervisor.announceRestart(attempt + 1, maxRestarts);
        }
    }

    private synchronized void stop(int number) {
        if (signal == 0) signal = number;
        latest().onSignal(number);
    }

    private synchronized Supervisor latest() {
        return Objects.requireNonNull(latest);
    }
}
