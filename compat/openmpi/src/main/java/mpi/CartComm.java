package mpi;

import io.rankwire.mpi.internal.Cartesian;
import java.util.Arrays;
import java.util.stream.IntStream;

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

    /** Replaces the zeros with sizes that are close to each other, and the same as Open MPI's. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        int[] free = Errors.WORLD.get(
                () -> IntStream.range(0, dims.length).filter(i -> dims[i] == 0).toArray());
        Errors.WORLD.run(() -> Cartesian.balance(nnodes, dims));
        int[] sizes = new int[free.length];
        Arrays.fill(sizes, 1);
        deal(Arrays.stream(free).map(i -> dims[i]).reduce(1, Math::multiplyExact), 2, sizes);
        for (int i = 0; i < free.length; i++) dims[free[i]] = sizes[free.length - 1 - i];
    }

    /**
     * Open MPI's rule, which is not always the most even: each prime factor, from the largest down, goes to the least of the
     * sizes. Those stay in ascending order.
     */
    private static void deal(int product, int leastFactor, int[] sizes) {
        if (product == 1) return;
        int factor = leastFactor;
        while (product % factor != 0) factor = factor > product / factor ? product : factor + 1;
        deal(product / factor, factor, sizes);
        sizes[0] *= factor;
        Arrays.sort(sizes);
    }

    private Cartesian grid() {
        return topology(Cartesian.class);
    }
}
