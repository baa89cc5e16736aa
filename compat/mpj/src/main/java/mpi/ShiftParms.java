package mpi;

/** The two peers of a shift along a grid. */
public final class ShiftParms {
    public int rank_source;
    public int rank_dest;

    ShiftParms(int source, int destination) {
        rank_source = source;
        rank_dest = destination;
    }
}
