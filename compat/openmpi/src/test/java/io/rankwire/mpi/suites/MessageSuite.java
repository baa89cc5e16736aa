package io.rankwire.mpi.suites;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

final class MessageSuite extends Ranks {
    private interface Send {
        void to(int[] data, int dest) throws MPIException;
    }

    public void everySendMode() throws Exception {
        byte[] room = new byte[8 + MPI.BSEND_OVERHEAD];
        MPI.attachBuffer(room);
        List<Send> sends = List.of(
                (data, to) -> world.send(data, 2, INT, to, 5),
                (data, to) -> world.bSend(data, 2, INT, to, 5),
                (data, to) -> world.sSend(data, 2, INT, to, 5),
                (data, to) -> world.rSend(data, 2, INT, to, 5),
                (data, to) -> world.iSend(data, 2, INT, to, 5).waitFor(),
                (data, to) -> world.ibSend(data, 2, INT, to, 5).waitFor(),
                (data, to) -> world.isSend(data, 2, INT, to, 5).waitFor(),
                (data, to) -> world.irSend(data, 2, INT, to, 5).waitFor(),
                (data, to) -> world.iSend(nio(data), 2, INT, to, 5).waitFor(),
                (data, to) -> world.ibSend(nio(data), 2, INT, to, 5).waitFor(),
                (data, to) -> world.isSend(nio(data), 2, INT, to, 5).waitFor(),
                (data, to) -> world.irSend(nio(data), 2, INT, to, 5).waitFor(),
                (data, to) -> once(world.sendInit(data, 2, INT, to, 5)),
                (data, to) -> once(world.bSendInit(data, 2, INT, to, 5)),
                (data, to) -> once(world.sSendInit(data, 2, INT, to, 5)),
                (data, to) -> once(world.rSendInit(data, 2, INT, to, 5)),
                (data, to) -> once(world.sendInit(nio(data), 2, INT, to, 5)),
                (data, to) -> once(world.bSendInit(nio(data), 2, INT, to, 5)),
                (data, to) -> once(world.sSendInit(nio(data), 2, INT, to, 5)),
                (data, to) -> once(world.rSendInit(nio(data), 2, INT, to, 5)));
        for (int i = 0; i < sends.size(); i++) {
            int[] in = new int[3];
            Request receive = world.iRecv(in, 3, INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            world.barrier();
            sends.get(i).to(ints(-1, -1), MPI.PROC_NULL);
            sends.get(i).to(ints(rank, i, 9), next);
            isStatus(receive.waitStatus(), previous, 5, 2);
            same(in, ints(previous, i, 0));
        }
        same(List.of(room).indexOf(MPI.detachBuffer()), 0);
    }

    public void synchronousSendsWaitAndBufferedOnesDoNot() throws Exception {
        int[] large = table(1 << 18, i -> i);
        fails(MPI.ERR_BUFFER, () -> world.bSend(large, large.length, INT, next, 1));
        world.bSend(ints(rank), 1, INT, next, 2); // Open MPI sends a short message without the buffer.
        isStatus(world.recv(ints(0), 1, INT, previous, 2), previous, 2, 1);
        MPI.attachBuffer(new byte[4 * large.length]);
        Request waiting = world.isSend(large, 0, INT, next, 2);
        world.bSend(large, large.length, INT, next, 1);
        fails(MPI.ERR_BUFFER, () -> world.bSend(large, large.length, INT, next, 1));
        Arrays.fill(large, 0);
        holds(!waiting.test() && waiting.testStatus() == null && waiting.getStatus() == null);
        world.barrier();
        world.recv(large, large.length, INT, previous, 1);
        same(large, table(large.length, i -> i));
        isStatus(world.recv(null, 0, INT, previous, 2), previous, 2, 0);
        waiting.waitFor();
        MPI.detachBuffer();
    }

    public void nullProcess() throws Exception {
        int[] data = {7};
        for (Status status : List.of(
                world.recv(data, 1, INT, MPI.PROC_NULL, 3),
                world.probe(MPI.PROC_NULL, 3),
                world.iProbe(MPI.PROC_NULL, 3),
                world.iRecv(data, 1, INT, MPI.PROC_NULL, 3).waitStatus(),
                world.sendRecvReplace(data, 1, INT, MPI.PROC_NULL, 3, MPI.PROC_NULL, 3))) {
            isStatus(status, MPI.PROC_NULL, MPI.ANY_TAG, 0);
        }
        var message = new Message();
        message.mProbe(MPI.PROC_NULL, 3, world);
        holds(message.isNoProc());
        isStatus(message.mRecv(data, 1, INT), MPI.PROC_NULL, MPI.ANY_TAG, 0);
        same(data, ints(7));
    }

    public void exchanges() throws Exception {
        int[] data = table(100_000, _ -> rank);
        isStatus(
                world.sendRecvReplace(data, data.length, INT, next, rank, MPI.ANY_SOURCE, previous),
                previous,
                previous,
                data.length);
        same(data, table(data.length, _ -> previous));
        ByteBuffer bytes = MPI.newByteBuffer(8).putFloat(rank).putFloat(0.5f); // Its position is not used.
        float[] floats = new float[3];
        world.sendRecv(bytes, 2, MPI.FLOAT, next, 1, MPI.slice(floats, 1), 2, MPI.FLOAT, previous, 1);
        same(floats, new float[] {0, previous, 0.5f});
    }

    public void probes() throws Exception {
        var message = new Message();
        holds(world.iProbe(MPI.ANY_SOURCE, 4) == null
                && message.imProbe(previous, 4, world) == null
                && message.isNull());
        world.barrier();
        for (int i = 0; i < 3; i++) world.iSend(ints(i, i), 2, INT, next, 4).free();
        isStatus(world.probe(MPI.ANY_SOURCE, MPI.ANY_TAG), previous, 4, 2);
        isStatus(message.imProbe(MPI.ANY_SOURCE, 4, world), previous, 4, 2);
        holds(!message.isNull() && !message.isNoProc());
        int[] in = new int[2];
        world.recv(in, 2, INT, previous, 4);
        same(in, ints(1, 1));
        message.imRecv(nio(in), 2, INT).waitFor();
        same(in, ints(0, 0));
        message.mProbe(previous, MPI.ANY_TAG, world);
        message.imRecv(in, 2, INT).waitFor();
        same(in, ints(2, 2));
        fails(MPI.ERR_REQUEST, () -> message.mRecv(in, 2, INT));
    }

    public void persistentRequestsRunAgain() throws Exception {
        int[] out = new int[1];
        int[] in = new int[2];
        Prequest[] all = {
            world.recvInit(in, 1, INT, previous, 0),
            world.recvInit(MPI.slice(in, 1), 1, INT, previous, 1),
            world.sendInit(out, 1, INT, next, 0),
            world.sendInit(out, 1, INT, next, 1)
        };
        isStatus(all[0].waitStatus(), MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
        for (int round = 1; round < 4; round++) {
            out[0] = round;
            Prequest.startAll(all);
            fails(MPI.ERR_REQUEST, all[0]::start);
            Request.waitAll(all);
            same(in, ints(round, round));
        }
        holds(!all[0].isNull());
        all[0].free();
        holds(all[0].isNull());
    }

    public void completionOfSeveral() throws Exception {
        Request[] requests = new Request[8];
        Arrays.fill(requests, MPI.REQUEST_NULL);
        for (int tag = 1; tag < 8; tag++) requests[tag] = world.iRecv(MPI.newIntBuffer(1), 1, INT, rank, tag);
        holds(Request.testAnyStatus(requests) == null
                && Request.testAny(requests) == MPI.UNDEFINED
                && Request.testAllStatus(requests) == null
                && !Request.testAll(requests));
        same(ints(Request.testSome(requests).length, Request.testSomeStatus(requests).length), ints(0, 0));
        arrive(requests, 3);
        same(Request.waitAny(requests), 3);
        arrive(requests, 2);
        same(Request.testAnyStatus(requests).getIndex(), 2);
        arrive(requests, 1);
        arrive(requests, 4);
        same(Request.waitSome(requests), ints(1, 4));
        world.send(ints(0), 1, INT, rank, 5);
        isStatus(Request.waitSomeStatus(requests)[0], rank, 5, 1);
        arrive(requests, 6);
        arrive(requests, 7);
        Status[] statuses = Request.testAllStatus(requests);
        isStatus(statuses[0], MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
        isStatus(statuses[7], rank, 7, 1);
        holds(requests[7].isNull()
                && Request.testAll(requests)
                && Request.waitSome(requests) == null
                && Request.testSome(requests) == null);
        same(
                ints(Request.waitAnyStatus(requests).getIndex(), Request.waitAllStatus(requests).length),
                ints(MPI.UNDEFINED, 8));
    }

    public void cancelling() throws Exception {
        Request never = world.iRecv(ints(0), 1, INT, previous, 9);
        never.cancel();
        Status status = never.waitStatus();
        holds(status.isCancelled());
        status.setCancelled(false);
        holds(!status.isCancelled());
        fails(MPI.ERR_REQUEST, never::cancel);
    }

    public void wrongArguments() throws Exception {
        int[] two = new int[2];
        fails(MPI.ERR_RANK, () -> world.send(two, 1, INT, size, 0));
        fails(MPI.ERR_RANK, () -> world.send(two, 1, INT, MPI.ANY_SOURCE, 0));
        fails(MPI.ERR_TAG, () -> world.send(two, 1, INT, next, MPI.ANY_TAG));
        fails(MPI.ERR_COUNT, () -> world.send(two, -1, INT, next, 0));
        fails(MPI.ERR_BUFFER, () -> world.send(two, 3, INT, next, 0));
        isStatus(world.sendRecv(ints(1), 1, INT, next, 0, two, 99, INT, previous, 0), previous, 0, 1);
        fails(MPI.ERR_TRUNCATE, () -> world.sendRecv(new int[3], 3, INT, next, 0, two, 99, INT, previous, 0));
        fails(MPI.ERR_BUFFER, () -> world.send("text", 1, INT, next, 0));
        fails(MPI.ERR_TYPE, () -> world.send(two, 1, MPI.DATATYPE_NULL, next, 0));
        fails(MPI.ERR_TRUNCATE, () -> world.sendRecv(two, 2, INT, next, 0, new int[1], 1, INT, previous, 0));
    }

    private void arrive(Request[] requests, int tag) throws MPIException {
        world.sSend(ints(0), 1, INT, rank, tag);
        while (requests[tag].getStatus() == null) Thread.onSpinWait();
    }

    private static void once(Prequest request) throws MPIException {
        request.start();
        request.waitFor();
        request.free();
    }
}
