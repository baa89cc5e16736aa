package io.rankwire.mpi.suites;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

final class MessageSuite extends Ranks {
    private interface Send {
        void to(Object data, int offset, int count, Datatype type, int dest, int tag);
    }

    private interface Start {
        Request to(Object data, int offset, int count, Datatype type, int dest, int tag);
    }

    public void everySendMode() throws Exception {
        MPI.Buffer_attach(ByteBuffer.allocate(10_000));
        List<Send> sends = new ArrayList<>(List.<Send>of(world::Send, world::Bsend, world::Ssend, world::Rsend));
        for (Start start : List.<Start>of(
                world::Isend,
                world::Ibsend,
                world::Issend,
                world::Irsend,
                world::Send_init,
                comparing ? world::Ibsend : world::Bsend_init, // With objects, MPJ Express's never ends.
                world::Ssend_init,
                world::Rsend_init)) {
            sends.add((data, offset, count, type, dest, tag) -> {
                Request request = start.to(data, offset, count, type, dest, tag);
                if (request instanceof Prequest persistent) persistent.Start();
                request.Wait();
            });
        }
        for (Send send : sends) {
            int[] numbers = new int[4];
            String[] words = new String[4];
            Request[] receives = {
                world.Irecv(numbers, 1, 3, INT, MPI.ANY_SOURCE, MPI.ANY_TAG),
                world.Irecv(words, 1, 3, OBJECT, previous, 6)
            };
            for (int dest : comparing ? ints(next) : ints(MPI.PROC_NULL, next)) {
                send.to(ints(9, 9, rank, 1), 2, 2, INT, dest, 5);
                send.to(new String[] {"no", null, "r" + rank}, 1, 2, OBJECT, dest, 6);
            }
            Status[] statuses = Request.Waitall(receives);
            isStatus(statuses[0], previous, 5, 2);
            same(ints(statuses[0].count, statuses[0].numEls, statuses[1].Get_count(OBJECT)), ints(2, 2, 2));
            if (!comparing) same(ints(statuses[0].countInBytes, statuses[1].index), ints(8, 1));
            same(numbers, ints(0, previous, 1, 0));
            same(words, new String[] {null, null, "r" + previous, null});
        }
        MPI.Buffer_detach();
        fails("MPI_ERR_BUFFER", () -> world.Bsend(ints(1), 0, 1, INT, next, 0));
    }

    public void largeObjectsCrossWithoutDeadlock() throws Exception {
        int[][] rows = new int[2][];
        Request receive = world.Irecv(rows, 0, 2, OBJECT, previous, 0);
        world.Send(new int[][] {table(1 << 18, i -> i + rank), {}}, 0, 2, OBJECT, next, 0);
        receive.Wait();
        same(rows, new int[][] {table(1 << 18, i -> i + previous), {}});
        world.Sendrecv_replace(rows, 0, 2, OBJECT, previous, 0, next, 0);
        same(rows[0][0], rank);
    }

    public void probesAndEmptyMessages() throws Exception {
        same(world.Iprobe(MPI.ANY_SOURCE, MPI.ANY_TAG), null);
        int[] none = comparing ? ints() : null;
        Request waiting = world.Issend(none, 0, 0, INT, rank, 2);
        same(waiting.Test(), null);
        isStatus(world.Recv(none, 0, 0, INT, rank, 2), rank, 2, 0);
        waiting.Wait();
        world.Barrier();
        Request send = world.Isend(new Object[] {1, "two", 3.0}, 0, 3, OBJECT, next, 4);
        Status status = world.Probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
        Object[] objects = new Object[status.Get_count(OBJECT)];
        world.Recv(objects, 0, objects.length, OBJECT, status.source, status.tag);
        same(objects, new Object[] {1, "two", 3.0});
        send.Wait();
        status.free();
        same(status.source, previous);
    }

    @Beyond("it refuses PROC_NULL")
    public void nullProcess() throws Exception {
        isStatus(world.Recv(ints(1), 0, 1, INT, MPI.PROC_NULL, 0), MPI.PROC_NULL, MPI.ANY_TAG, 0);
        isStatus(world.Recv(new Object[1], 0, 1, OBJECT, MPI.PROC_NULL, 0), MPI.PROC_NULL, MPI.ANY_TAG, 0);
        isStatus(world.Iprobe(MPI.PROC_NULL, 0), MPI.PROC_NULL, MPI.ANY_TAG, 0);
    }

    @Beyond("it cannot cancel, and waits for ever when nothing is active")
    public void requests() throws Exception {
        int[] in = new int[3];
        Prequest[] receives = {
            world.Recv_init(in, 0, 1, INT, rank, 0),
            world.Recv_init(in, 1, 1, INT, rank, 1),
            world.Recv_init(in, 2, 1, INT, rank, 2)
        };
        for (int round = 1; round < 3; round++) {
            Prequest.Startall(receives);
            holds(Request.Testany(receives) == null
                    && Request.Testall(receives) == null
                    && Request.Testsome(receives).length == 0);
            world.Send(ints(round), 0, 1, INT, rank, 2);
            same(Request.Waitany(receives).index, 2);
            world.Send(ints(round), 0, 1, INT, rank, 1);
            same(Request.Waitsome(receives)[0].index, 1);
            receives[0].Cancel();
            holds(Request.Testall(receives)[0].Test_cancelled());
            same(in, ints(0, round, round));
        }
        holds(Request.Waitsome(receives) == null
                && Request.Waitany(receives).index == MPI.UNDEFINED
                && MPI.REQUEST_NULL.Is_null());
    }

    @Beyond("it has no error classes")
    public void errors() throws Exception {
        fails("MPI_ERR_RANK", () -> world.Send(ints(1), 0, 1, INT, -5, 0));
        fails("MPI_ERR_TAG", () -> world.Send(ints(1), 0, 1, INT, next, MPI.ANY_TAG));
        fails("MPI_ERR_BUFFER", () -> world.Send(ints(1), 1, 1, INT, next, 0));
        fails("MPI_ERR_BUFFER", () -> world.Send(new Object[1], 1, 1, OBJECT, next, 0));
        fails("needs a int[]", () -> world.Send(new double[1], 0, 1, INT, next, 0));
        fails("needs a Object[]", () -> world.Send("text", 0, 1, OBJECT, next, 0));
        fails("NotSerializable", () -> world.Send(new Object[] {new Object()}, 0, 1, OBJECT, next, 0));
        fails(
                "MPI_ERR_TRUNCATE",
                () -> world.Sendrecv(ints(1, 2), 0, 2, INT, next, 0, ints(0), 0, 1, INT, previous, 0));
        fails(
                "MPI_ERR_TRUNCATE",
                () -> world.Sendrecv(new Object[2], 0, 2, OBJECT, next, 0, new Object[1], 0, 1, OBJECT, previous, 0));
        fails(
                "not sent as",
                () -> world.Sendrecv(ints(1), 0, 1, INT, next, 0, new Object[1], 0, 1, OBJECT, previous, 0));
        var cause = new IOException();
        same(
                Arrays.asList(
                        new MPIException().getMessage(),
                        new MPIException("text").getMessage(),
                        new MPIException(cause).getCause()),
                Arrays.asList(null, "text", cause));
        same(MPI.Errorhandler_get(), MPI.ERRORS_RETURN);
    }
}
