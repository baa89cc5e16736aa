package io.rankwire.mpi.internal;

import io.rankwire.Communicator;
import io.rankwire.Status;

/** The numbers that differ between the dialects. */
public record Dialect(int anySource, int anyTag, int noRank, int undefined) {
    public static final Dialect OPEN_MPI = new Dialect(-1, -1, -2, -32766);
    public static final Dialect MPJ = new Dialect(-2, -2, -3, -1);

    /** What the root of a collective between two groups passes as the root. */
    public static final int ROOT = -4;

    /** Rankwire's number for a peer among so many. */
    public int peer(int rank, int size) {
        if (rank >= 0 && rank < size) return rank;
        if (rank == noRank) return Communicator.NO_RANK;
        throw ErrorClass.RANK.fault("there is no rank " + rank + "; it must be from 0 to " + (size - 1));
    }

    int source(int rank, int size) {
        return rank == anySource ? Communicator.ANY_SOURCE : peer(rank, size);
    }

    static int sendTag(int tag) {
        if (tag < 0) throw ErrorClass.TAG.fault("the tag is " + tag + "; it must be from 0");
        return tag;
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
                ? new Outcome(noRank, anyTag, 0, false)
                : new Outcome(status.source(), status.tag(), status.bytes(), false);
    }

    /** The status of what received nothing. */
    public Outcome empty(boolean cancelled) {
        return new Outcome(anySource, anyTag, 0, cancelled);
    }
}
