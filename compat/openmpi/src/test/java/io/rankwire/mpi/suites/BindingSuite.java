package io.rankwire.mpi.suites;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import mpi.CartComm;
import mpi.Comm;
import mpi.Count;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.FloatComplex;
import mpi.GraphComm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;
import mpi.Win;

/** What Open MPI 5.0's binding does where the standard says otherwise, or nothing. It uses only what that has. */
final class BindingSuite extends Ranks {
    private final Comm self = MPI.COMM_SELF;

    public void constantsAndPlainClasses() throws Exception {
        same(ints(MPI.ERR_PROC_ABORTED, MPI.ERR_SYSRESOURCE, new Count(1).compareTo("text")), ints(74, 0, -1));
        var cause = new IllegalArgumentException("text");
        var wrapped = new MPIException(cause);
        same(ints(new MPIException("text").getErrorClass(), wrapped.getErrorCode()), ints(0, 0));
        same(wrapped.getMessage(), cause.toString());
        same(wrapped.getStackTrace(), cause.getStackTrace());
        ByteBuffer bytes = MPI.newByteBuffer(40).putDouble(16, 3).putFloat(24, 4);
        same(DoubleComplex.get(bytes.position(16)).getReal(), 3.0);
        same(FloatComplex.get(bytes, 1).getReal(), 4f);
    }

    public void anOperationIsNullUntilItIsUsed() throws Exception {
        var op = new Op(new Lengths(), true);
        holds(op.isNull());
        op.free();
        Comm.reduceLocal(direct(1), direct(1), 1, INT, op);
        holds(!op.isNull());
        op.free();
        holds(op.isNull());
    }

    public void aFunctionGetsPairsAsBytes() throws Exception {
        var function = new Lengths();
        for (Datatype pair : List.of(MPI.SHORT_INT, MPI.FLOAT_INT, MPI.LONG_INT, MPI.DOUBLE_INT)) {
            Comm.reduceLocal(MPI.newByteBuffer(32), MPI.newByteBuffer(32), 2, pair, new Op(function, true));
            same(function.bytes, 2 * pair.getExtent());
        }
    }

    public void aProbeThatFindsNothingKeepsTheMessage() throws Exception {
        Request send = self.iSend(direct(4), 1, INT, 0, 11);
        var message = new Message();
        message.mProbe(0, 11, self);
        same(message.imProbe(0, 12, self), null);
        same(message.mRecv(direct(0), 1, INT).getTag(), 11);
        same(Request.waitAllStatus(new Request[] {MPI.REQUEST_NULL, send})[1].getIndex(), 0);
    }

    public void aReceiveWhoseMessageHasComeIsNotCancelled() throws Exception {
        Request receive = self.iRecv(direct(0), 1, INT, 0, 9);
        self.send(direct(1), 1, INT, 0, 9);
        receive.cancel();
        holds(!receive.waitStatus().isCancelled());
    }

    public void countsMayReachBeyondWhatIsNeverTouched() throws Exception {
        IntBuffer edge = MPI.slice(direct(1), 1);
        Datatype spaced = Datatype.createResized(INT, 0, 8); // It needs no commit.
        world.send(edge, 9, INT, MPI.PROC_NULL, 0);
        world.iSend(edge, 9, INT, MPI.PROC_NULL, 0).waitFor();
        world.sendInit(edge, 9, INT, MPI.PROC_NULL, 0).free();
        world.sendRecv(edge, 1, INT, MPI.PROC_NULL, 0, direct(), 2, spaced, MPI.PROC_NULL, 0);
        IntBuffer in = direct(0, 0, 0);
        self.sendRecv(direct(1, 2), 2, INT, 0, 0, in, 9, spaced, 0, 0);
        same(in, direct(1, 0, 2));
    }

    public void aBroadcastMayHaveSpareRoom() throws Exception {
        for (int sent : ints(1, 14, 15, 60)) {
            IntBuffer data = direct(table(64, i -> rank == 0 ? i : -1));
            world.bcast(data, rank == last ? 64 : sent, INT, 0);
            same(data, direct(table(64, i -> rank == 0 || i < sent ? i : -1)));
            IntBuffer more = direct(new int[64]);
            if (rank == last) fails(MPI.ERR_TRUNCATE, () -> world.bcast(more, sent, INT, 0));
            else world.bcast(more, sent + 1, INT, 0);
        }
    }

    public void blocksOfDifferentLengthsMayHaveSpareRoom() throws Exception {
        int[] starts = table(size, i -> 2 * i);
        IntBuffer all = direct(table(2 * size, _ -> 9));
        world.gatherv(direct(rank), 1, INT, all, table(size, _ -> 2), starts, INT, last);
        same(all, direct(table(2 * size, i -> rank == last && i % 2 == 0 ? i / 2 : 9)));
        IntBuffer own = direct(-1, -1);
        world.scatterv(all, table(size, _ -> 1), starts, INT, own, 2, INT, last);
        same(own, direct(rank, -1));
    }

    public void anAccessMayHaveSpareRoom() throws Exception {
        IntBuffer memory = direct(1, 2, 3, 4);
        IntBuffer fetched = direct(0, 0, 0);
        IntBuffer stored = direct(8);
        var win = new Win(memory, 4, 1, MPI.INFO_NULL, world);
        win.fence(0);
        win.put(stored, 1, INT, next, 2, 2, INT);
        win.fence(0);
        win.get(fetched, 3, INT, next, 0, 2, INT);
        win.fence(0);
        same(List.of(memory, fetched.slice(0, 2)), List.of(direct(1, 2, 8, 4), direct(1, 2)));
        win.free();
    }

    public void dimensionsTakeThePrimeFactorsInTurn() throws Exception {
        same(dimensions(72, 0, 0), ints(12, 6));
        same(dimensions(360, 0, 0, 0), ints(10, 6, 6));
        same(dimensions(12, 1, 0, 2), ints(1, 6, 2));
        same(dimensions(2 * 49 * 101, 0, 2, 0, 0), ints(101, 2, 7, 7));
        same(dimensions(6, 3, 2), ints(3, 2));
    }

    public void topologiesTakeSpareCoordinatesAndNullNeighbours() throws Exception {
        CartComm line = world.createCart(ints(size), new boolean[1], false);
        same(line.getRank(ints(1, 7)), 1);
        line.free();
        int before = rank == 0 ? MPI.PROC_NULL : previous;
        GraphComm chain = world.createDistGraphAdjacent(
                ints(before), ints(rank == last ? MPI.PROC_NULL : next), MPI.INFO_NULL, false);
        same(chain.getDistGraphNeighbors().getSource(0), before);
        // Open MPI crashes here, so this is what MPI says of the null neighbours of a grid.
        IntBuffer in = direct(-1);
        chain.neighborAllGather(direct(rank), 1, INT, in, 1, INT);
        same(in.get(0), rank - 1);
        chain.free();
    }

    private static int[] dimensions(int ranks, int... sizes) throws MPIException {
        CartComm.createDims(ranks, sizes);
        return sizes;
    }

    private static IntBuffer direct(int... values) {
        return MPI.newIntBuffer(values.length).put(0, values);
    }

    private static final class Lengths extends UserFunction {
        int bytes;

        @Override
        public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
            if (inOutVec instanceof byte[] array) bytes = array.length;
        }
    }
}
