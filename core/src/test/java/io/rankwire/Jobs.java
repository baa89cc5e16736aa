package io.rankwire;

import io.rankwire.internal.job.ThreadJob;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.transport.shm.ShmProvider;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The two built-in transports, each with its ranks as threads of the test. */
enum Jobs {
    THREADS,
    SHARED_MEMORY;

    void run(int ranks, Rankwire.Body body) {
        run(ranks, Map.of(), body);
    }

    void run(int ranks, Map<String, String> values, Rankwire.Body body) {
        Settings settings = Settings.defaults().withAll(values);
        if (this == THREADS) ThreadJob.run(ranks, settings, body);
        else ThreadJob.run(ranks, settings, List.of(new ShmProvider()), body);
    }

    /** Waits outside the library. */
    static void until(BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNs > TimeUnit.SECONDS.toNanos(60)) throw new AssertionError("waited in vain");
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Waits until a thread sleeps in the library. */
    static void untilAsleep(Thread thread) {
        until(() -> String.valueOf(LockSupport.getBlocker(thread)).contains("Scheduler"));
    }
}
