package io.rankwire.internal.job;

import io.rankwire.internal.control.Bootstrap;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Who the ranks of a later cohort are, from one exchange. Each contributes:
 *
 * <pre>
 * 0 the id of its process   8 its place   12 when its trace began, in nanoseconds of the wall clock, or 0
 * </pre>
 */
final class Identities {
    private static final int PLACE_AT = 8;
    private static final int ORIGIN_AT = 12;
    private static final int BYTES = 20;

    /**
     * As whom a rank comes to a cohort.
     *
     * @param traceOriginNs by {@link System#nanoTime}, or 0
     * @param foreign whether it comes by a port
     */
    record Guise(Processes processes, int place, long traceOriginNs, boolean foreign) {}

    final boolean foreign;
    private final int[] processes;
    private final int[] places;
    private final Map<Integer, Integer> ranksByProcess = new HashMap<>();
    private long wallOriginNs;

    /** All ranks call this together. */
    Identities(Bootstrap bootstrap, Guise own) {
        foreign = own.foreign;
        long origin = own.traceOriginNs == 0 ? 0 : own.traceOriginNs + wallAheadNs();
        List<byte[]> all = bootstrap.exchange(ByteBuffer.allocate(BYTES)
                .putLong(own.processes.ownId)
                .putInt(own.place)
                .putLong(origin)
                .array());
        processes = new int[all.size()];
        places = new int[all.size()];
        for (int rank = 0; rank < all.size(); rank++) {
            ByteBuffer entry = ByteBuffer.wrap(all.get(rank));
            processes[rank] = own.processes.numberOf(entry.getLong(0));
            places[rank] = entry.getInt(PLACE_AT);
            ranksByProcess.put(processes[rank], rank);
            if (wallOriginNs == 0) wallOriginNs = entry.getLong(ORIGIN_AT);
        }
    }

    int processOf(int rank) {
        return processes[rank];
    }

    int rankOf(int process) {
        return ranksByProcess.getOrDefault(process, -1);
    }

    int placeOf(int rank) {
        return places[rank];
    }

    /** For a newcomer, whose trace lines up as well as the hosts' wall clocks do. */
    long traceOriginNs() {
        return wallOriginNs == 0 ? System.nanoTime() : wallOriginNs - wallAheadNs();
    }

    private static long wallAheadNs() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - System.nanoTime();
    }
}
