package mpi;

import io.rankwire.mpi.internal.Cartesian;

/** A communicator whose ranks form a grid, with the last dimension fastest. */
public final class CartComm extends Intracomm {
    CartComm() {}

    @Override
    public CartComm clone() {
        return Errors.unchecked(this::dup);
    }

    @Override
    public CartComm dup() throws MPIException {
        return duplicate(new CartComm(), false);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return duplicate(new CartComm(), true);
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        CartComm copy = dup();
        copy.setInfo(info);
        return copy;
    }

    public CartParms getTopo() throws MPIException {
        return get(() -> new CartParms(
                grid().sizes(),
                grid().periods(),
                grid().coordinates(channel().local.rank())));
    }

    public int getRank(int[] coords) throws MPIException {
        return get(() -> grid().rankAt(coords));
    }

    public int[] getCoords(int rank) throws MPIException {
        return get(() -> grid().coordinates(rank));
    }

    /** {@return the peers at a distance, which are {@link MPI#PROC_NULL} past an edge} */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        return get(() -> new ShiftParms(grid().shift(direction, -disp), grid().shift(direction, disp)));
    }

    /** Cuts the grid into smaller ones with some of its dimensions. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return derive(new CartComm(), () -> grid().sub(channel(), remainDims));
    }

    /** {@return this rank's number in such a grid, or {@link MPI#UNDEFINED}} */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return get(() -> Cartesian.map(channel(), dims));
    }

    /** Replaces the zeros with sizes that are as equal as can be. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Errors.WORLD.run(() -> Cartesian.balance(nnodes, dims));
    }

    private Cartesian grid() {
        return topology(Cartesian.class);
    }
}
