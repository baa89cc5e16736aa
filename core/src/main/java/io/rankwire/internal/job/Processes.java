package io.rankwire.internal.job;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Secrets;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the processes that this one meets, so that groups of different cohorts can be compared. Those that it started with keep
 * their ranks. Thread-safe.
 */
final class Processes {
    private final Bootstrap home;
    private final boolean late;
    private final Map<Long, Integer> numbers = new HashMap<>();

    /** Made when first needed, since most jobs meet nobody and need not load a digest. */
    private @Nullable Ids ids;

    /** Those of a job's first ranks are consecutive, so they need no table. */
    private record Ids(long first, long own) {}

    Processes(Bootstrap home, boolean late) {
        this.home = home;
        this.late = late;
    }

    /** Names this process to all others. */
    long ownId() {
        return ids().own;
    }

    synchronized int numberOf(long id) {
        int firstRanks = late ? 0 : home.size();
        long firstId = ids().first;
        if (Long.compareUnsigned(id - firstId, firstRanks) < 0) return (int) (id - firstId);
        return numbers.computeIfAbsent(id, _ -> firstRanks + numbers.size());
    }

    private synchronized Ids ids() {
        if (ids == null) {
            long first =
                    ByteBuffer.wrap(Secrets.proof(home.secret(), "process ids")).getLong();
            ids = new Ids(first, late ? ByteBuffer.wrap(Secrets.random()).getLong() : first + home.rank());
        }
        return ids;
    }
}
