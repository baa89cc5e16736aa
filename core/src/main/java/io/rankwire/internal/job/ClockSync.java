package io.rankwire.internal.job;

import io.rankwire.Communicator;
import io.rankwire.Span;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;

/** Sets a rank's clock against rank 0's, down a binomial tree, so that traces line up. */
final class ClockSync {
    /** The quickest of these round trips counts. Its half bounds the error of each hop. */
    private static final int ROUND_TRIPS = 32;

    private ClockSync() {}

    /**
     * All ranks call this together, before any other message. Returns what this rank's clock read when rank 0 began.
     *
     * @param sharesClock whether another rank reads the same clock as this one
     */
    static long originNs(Communicator world, LongSupplier clock, IntPredicate sharesClock) {
        int rank = world.rank();
        int parent = rank & (rank - 1);
        long originNs = rank == 0 ? clock.getAsLong() : ask(world, parent, clock, sharesClock.test(parent));
        long[] answer = new long[2];
        for (int bit = Integer.highestOneBit(world.size()); bit > 0; bit /= 2) {
            int child = rank + bit;
            if ((child & (child - 1)) != rank || child >= world.size()) continue;
            for (int trip = sharesClock.test(child) ? 1 : ROUND_TRIPS; trip > 0; trip--) {
                world.recv(Span.of(new byte[0]), child, 0);
                answer[0] = originNs;
                answer[1] = clock.getAsLong();
                world.send(Span.of(answer), child, 0);
            }
        }
        return originNs;
    }

    private static long ask(Communicator world, int parent, LongSupplier clock, boolean sameClock) {
        long[] answer = new long[2];
        long quickestNs = Long.MAX_VALUE;
        long aheadNs = 0;
        for (int trip = sameClock ? 1 : ROUND_TRIPS; trip > 0; trip--) {
            long sentNs = clock.getAsLong();
            world.sendRecv(Span.of(new byte[0]), parent, Span.of(answer), parent, 0);
            long tripNs = clock.getAsLong() - sentNs;
            if (sameClock || tripNs >= quickestNs) continue;
            quickestNs = tripNs;
            aheadNs = sentNs + tripNs / 2 - answer[1];
        }
        return answer[0] + aheadNs;
    }
}
