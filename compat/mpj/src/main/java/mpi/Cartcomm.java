package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.mpi.internal.Cartesian;

/** A communicator whose ranks form a grid, with the last dimension fastest. */
public final class Cartcomm extends Intracomm {
    Cartcomm() {}

    public CartParms Get() throws MPIException {
        return MPI.get(() -> new CartParms(grid().sizes(), grid().periods(), Coords(Rank())));
    }

    public int Rank(int[] coords) throws MPIException {
        return MPI.get(() -> grid().rankAt(coords));
    }

    public int[] Coords(int rank) throws MPIException {
        return MPI.get(() -> grid().coordinates(rank));
    }

    /** {@return the peers at a distance, which are {@link MPI#PROC_NULL} past an edge} */
    public ShiftParms Shift(int direction, int disp) throws MPIException {
        return MPI.get(() -> new ShiftParms(grid().shift(direction, -disp), grid().shift(direction, disp)));
    }

    /** Cuts the grid into smaller ones with some of its dimensions. */
    public Cartcomm Sub(boolean[] remainDims) throws MPIException {
        return make(new Cartcomm(), () -> grid().sub(channel(), remainDims));
    }

    /** {@return this rank's number in such a grid, or {@link MPI#UNDEFINED}} */
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return MPI.get(() -> Cartesian.map(channel(), dims));
    }

    /** Replaces the zeros with sizes that are as equal as can be. */
    public static void Dims_create(int nnodes, int[] dims) throws MPIException {
        MPI.run(() -> Cartesian.balance(nnodes, dims));
    }

    private Cartesian grid() {
        return (Cartesian) requireNonNull(channel().topology);
    }
}
