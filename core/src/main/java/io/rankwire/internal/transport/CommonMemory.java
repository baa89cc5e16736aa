package io.rankwire.internal.transport;

/**
 * Memory that a transport lends to the direct collectives: a zeroed, page-aligned area for each rank of a host, which
 * all of them can read and write. Ranks are those of the job.
 */
public interface CommonMemory {
    /** The size of each area on a host with this many ranks. Untouched pages cost nothing. */
    static long areaBytes(int ranks) {
        return (256L << 10) + (ranks <= 32 ? stagingBytes(ranks) : 256 << 10);
    }

    /**
     * How much memory a rank goes through before it writes a place again. Writing a line that a reader's second-level
     * cache still holds is slow: on an EPYC with 1 MiB of it, 24 KiB took 4.2 µs through 512 KiB and 2.6 through 2 MiB.
     */
    static int stagingBytes(int ranks) {
        return (ranks <= 4 ? 4 : ranks <= 8 ? 2 : 1) << 20;
    }

    /** The number of ranks with an area. */
    int ranks();

    /** The number of a rank among those with an area, or -1 if it has none. */
    int indexOf(int rank);

    long area(int index);

    /** Wakes a rank if it is asleep. */
    void wake(int index);
}
