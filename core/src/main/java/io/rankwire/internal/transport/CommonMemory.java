package io.rankwire.internal.transport;

/**
 * Memory that a transport lends to the direct collectives: a zeroed, page-aligned area for each rank of a host, which
 * all of them can read and write. Ranks are those of the job.
 */
public interface CommonMemory {
    /** The size of each area on a host with this many ranks. Untouched pages cost nothing. */
    static long areaBytes(int ranks) {
        return (ranks <= 32 ? 1024L + 256 : 256L + 256) << 10;
    }

    /** The number of ranks with an area. */
    int ranks();

    /** The number of a rank among those with an area, or -1 if it has none. */
    int indexOf(int rank);

    long area(int index);

    /** Wakes a rank if it is asleep. */
    void wake(int index);
}
