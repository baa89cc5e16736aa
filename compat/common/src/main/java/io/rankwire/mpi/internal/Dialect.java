package io.rankwire.mpi.internal;

import io.rankwire.Communicator;
import io.rankwire.Status;

/**
 * What differs between the dialects.
 *
 * @param lowestTag MPJ Express has negative ones
 * @param typed whether a message tells the type of its elements, so that a probe can count them
 * @param unbufferedBytes a buffered send up to this needs no room in the attached buffer, as under Open MPI's eager limit
 */
public record Dialect(
        int anySource, int anyTag, int noRank, int undefined, int lowestTag, boolean typed, int unbufferedBytes) {
    public static final Dialect OPEN_MPI = new Dialect(-1, -1, -2, -32766, 0, false, 64 << 10);

    /** No rank is -1, because that is what MPJ Express's grids give past an edge. */
    public static final Dialect MPJ = new Dialect(-2, -2, -1, -1, -65_536, true, -1);

    /** What the root of a collective between two groups passes as the root. */
    public static final int ROOT = -4;

    /** Rankwire's tags from this one on stand for -1, -2 and so on. No program is likely to pick one. */
    private static final int NEGATIVE_TAGS = 2_052_718_592;

    /** Rankwire's number for a peer among so many. */
    public int peer(int rank, int size) {
        if (rank >= 0 && rank < size) return rank;
        if (rank == noRank) return Communicator.NO_RANK;
        throw ErrorClass.RANK.fault("there is no rank " + rank + "; it must be from 0 to " + (size - 1));
    }

    int source(int rank, int size) {
        return rank == anySource ? Communicator.ANY_SOURCE : peer(rank, size);
    }

    public int sendTag(int tag) {
        if (tag >= 0 && tagOf(tag) == tag) return tag;
        if (tag < 0 && tag >= lowestTag && tag != anyTag) return NEGATIVE_TAGS + ~tag;
        throw ErrorClass.TAG.fault("the tag is " + tag + "; "
                + (tag >= 0 ? "it is kept for " + tagOf(tag) : "it must be from " + lowestTag + ", and not ANY_TAG"));
    }

    private int tagOf(int tag) {
        return tag >= NEGATIVE_TAGS && tag - NEGATIVE_TAGS < -lowestTag ? ~(tag - NEGATIVE_TAGS) : tag;
    }

    int receiveTag(int tag) {
        return tag == anyTag ? Communicator.ANY_TAG : sendTag(tag);
    }

    /** The dialect's number for one of Rankwire's. */
    int rankOf(int rank) {
        return rank == Communicator.NO_RANK ? noRank : rank;
    }

    public Outcome outcome(Status status) {
        return status.source() < 0
                ? new Outcome(noRank, anyTag, 0, 0, false)
                : new Outcome(status.source(), tagOf(status.tag()), status.bytes(), status.count(), false);
    }

    /** The status of what received nothing. */
    public Outcome empty(boolean cancelled) {
        return new Outcome(anySource, anyTag, 0, 0, cancelled);
    }
}
