package io.rankwire.internal.job;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Secrets;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Numbers the processes that this one meets, so that groups of different cohorts can be compared. Those that it started with keep
 * their ranks. Thread-safe.
 */
final class Processes {
    /** Names this process to all others. The ids of a job's first ranks are consecutive, so they need no table. */
    final long ownId;

    private final long firstId;
    private final int firstRanks;
    private final Map<Long, Integer> numbers = new HashMap<>();

    Processes(Bootstrap home, boolean late) {
        firstId = ByteBuffer.wrap(Secrets.proof(home.secret(), "process ids")).getLong();
        firstRanks = late ? 0 : home.size();
        ownId = late ? ByteBuffer.wrap(Secrets.random()).getLong() : firstId + home.rank();
    }

    synchronized int numberOf(long id) {
        if (Long.compareUnsigned(id - firstId, firstRanks) < 0) return (int) (id - firstId);
        return numbers.computeIfAbsent(id, _ -> firstRanks + numbers.size());
    }
}
