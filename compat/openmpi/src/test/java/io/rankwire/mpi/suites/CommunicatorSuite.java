package io.rankwire.mpi.suites;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Comm;
import mpi.GraphComm;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

final class CommunicatorSuite extends Ranks {
    public void groups() throws Exception {
        Group all = world.getGroup();
        Group even = all.rangeIncl(new int[][] {{0, last, 2}});
        Group odd = all.rangeExcl(new int[][] {{0, last, 2}});
        same(ints(even.getSize(), even.getRank()), ints(size / 2, rank % 2 == 0 ? rank / 2 : MPI.UNDEFINED));
        same(Group.translateRanks(all, ints(1, 0, MPI.PROC_NULL), odd), ints(0, MPI.UNDEFINED, MPI.PROC_NULL));
        same(
                ints(
                        Group.compare(Group.union(odd, even), all),
                        Group.compare(Group.difference(all, odd), even),
                        Group.compare(Group.intersection(odd, even), MPI.GROUP_EMPTY),
                        Group.compare(all.incl(ints(0)), all.excl(ints(0)))),
                ints(MPI.SIMILAR, MPI.IDENT, MPI.IDENT, MPI.UNEQUAL));
        same(all.rangeIncl(new int[][] {{last, 0, -1}}).getRank(), last - rank);
        fails(MPI.ERR_RANK, () -> all.incl(ints(size)));
        fails(MPI.ERR_RANK, () -> all.rangeIncl(new int[][] {{0, 1, 0}}));
        odd.free();
        holds(odd.isNull() && !all.isNull());
        fails(MPI.ERR_GROUP, odd::getSize);
    }

    public void splitsAndNullCommunicators() throws Exception {
        Intracomm reversed = world.split(Integer.MAX_VALUE, -rank);
        same(
                ints(
                        reversed.getRank(),
                        Comm.compare(world, reversed),
                        Comm.compare(world, world),
                        Comm.compare(world, MPI.COMM_SELF)),
                ints(last - rank, MPI.SIMILAR, MPI.IDENT, MPI.UNEQUAL));
        int[] hosts = new int[size];
        world.allGather(ints(MPI.getProcessorName().hashCode()), 1, MPI.INT, hosts, 1, MPI.INT);
        int[] neighbours = IntStream.range(1, size)
                .filter(other -> hosts[other] == hosts[rank])
                .toArray();
        Intracomm local = world.splitType(rank == 0 ? MPI.UNDEFINED : Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
        same(local.isNull(), rank == 0);
        if (rank > 0)
            same(
                    ints(local.getRank(), local.getSize()),
                    ints(Arrays.binarySearch(neighbours, rank), neighbours.length));
        if (rank > 0) local.free();
        Group others = world.getGroup().excl(ints(0));
        for (Intracomm part : List.of(
                world.split(rank == 0 ? MPI.UNDEFINED : 0, 0),
                world.create(others),
                world.createGroup(rank == 0 ? MPI.GROUP_EMPTY : others, 7))) {
            same(part.isNull(), rank == 0);
            if (rank > 0) same(ints(part.getRank(), part.getSize()), ints(rank - 1, last));
            if (rank > 0) part.disconnect();
            holds(part.isNull());
            fails(MPI.ERR_COMM, part::barrier);
            fails(MPI.ERR_COMM, part::free);
        }
        fails(MPI.ERR_COMM, world::free);
    }

    public void duplicatesKeepMessagesApart() throws Exception {
        Info info = new Info();
        info.set("hint", "yes");
        Comm plain = world;
        Intercomm inter = evenAndOdd();
        CartComm cart = world.createCart(ints(size), new boolean[1], false);
        GraphComm graph = world.createDistGraphAdjacent(ints(previous), ints(next), info, false);
        areCopies(world, world.dup(), world.clone(), world.dupWithInfo(info), world.iDup());
        areCopies(world, plain.dup(), plain.clone(), plain.dupWithInfo(info), plain.iDup());
        areCopies(inter, inter.dup(), inter.clone(), inter.dupWithInfo(info), inter.iDup());
        areCopies(cart, cart.dup(), cart.clone(), cart.dupWithInfo(info), cart.iDup());
        areCopies(graph, graph.dup(), graph.clone(), graph.dupWithInfo(info), graph.iDup());
        cart.setInfo(info);
        same(cart.getInfo().size(), 1);
    }

    public void iDupDoesNotWait() throws Exception {
        if (rank == 1) world.recv(null, 0, INT, 0, 0);
        Intracomm first = world.iDup();
        Intracomm second = world.iDup();
        if (rank == 0) world.send(null, 0, INT, 1, 0);
        world.barrier();
        Request.waitAll(new Request[] {second.getRequest(), first.getRequest()});
        Request send = first.iSend(ints(rank), 1, INT, next, 0);
        isStatus(first.recv(ints(0), 1, INT, MPI.ANY_SOURCE, 0), previous, 0, 1);
        send.waitFor();
        same(Comm.compare(first, second), MPI.CONGRUENT);
    }

    public void messagesBetweenGroups() throws Exception {
        Intercomm inter = evenAndOdd();
        holds(inter.isInter() && !world.isInter());
        same(
                ints(
                        inter.getRank(),
                        inter.getSize(),
                        inter.getRemoteSize(),
                        inter.getRemoteGroup().getRank()),
                ints(rank / 2, size / 2, size / 2, MPI.UNDEFINED));
        int[] data = {rank};
        isStatus(inter.sendRecvReplace(data, 1, INT, rank / 2, 1, MPI.ANY_SOURCE, 1), rank / 2, 1, 1);
        same(data[0], rank ^ 1);
        same(inter.merge(rank % 2 == 0).getRank(), rank / 2 + (rank % 2 == 0 ? size / 2 : 0));
        inter.free();
    }

    /** Rank 0 faces all the others. */
    public void collectivesBetweenUnequalGroups() throws Exception {
        boolean alone = rank == 0;
        Intercomm inter = world.createIntercomm(world.split(alone ? 0 : 1, 0), 0, alone ? 1 : 0, 3);
        int[] others = table(last, i -> i + 1);
        int sum = last * size / 2;
        inter.barrier();
        int[] one = {rank};
        inter.iBcast(one, 1, INT, alone ? last - 1 : rank == last ? MPI.ROOT : MPI.PROC_NULL)
                .waitFor();
        same(one[0], alone ? last : rank);
        int root = alone ? MPI.ROOT : 0;
        int[] all = new int[last];
        inter.gather(ints(rank), 1, INT, all, 1, INT, root);
        if (alone) same(all, others);
        inter.scatterv(all, table(last, _ -> 1), table(last, i -> last - 1 - i), INT, one, 1, INT, root);
        if (!alone) same(one[0], size - rank);
        inter.reduce(ints(rank), one, 1, INT, MPI.SUM, root);
        if (alone) same(one[0], sum);
        inter.iAllReduce(ints(rank + 1), one, 1, INT, MPI.SUM).waitFor();
        same(one[0], alone ? sum + last : 1);
        int[] remote = new int[inter.getRemoteSize()];
        inter.allGather(ints(rank), 1, INT, remote, 1, INT);
        same(remote, alone ? others : ints(0));
        inter.allToAll(alone ? others : ints(-rank), 1, INT, remote, 1, INT);
        same(remote, alone ? table(last, i -> -i - 1) : ints(rank));
        inter.reduceScatterBlock(others, all, alone ? last : 1, INT, MPI.SUM);
        same(alone ? all : ints(all[0]), alone ? table(last, i -> last * (i + 1)) : ints(rank));
        fails(MPI.ERR_ARG, () -> inter.allReduce(one, 1, INT, MPI.SUM));
        inter.free();
    }

    private Intercomm evenAndOdd() throws MPIException {
        return world.createIntercomm(world.split(rank % 2, 0), 0, 1 - rank % 2, 8);
    }

    /** The third has the hint, and the fourth is from iDup. */
    private void areCopies(Comm original, Comm... copies) throws MPIException {
        copies[3].getRequest().waitFor();
        same(Arrays.asList(copies[0].getRequest(), copies[2].getInfo().get("hint")), Arrays.asList(null, "yes"));
        for (Comm copy : copies) {
            same(
                    List.of(Comm.compare(original, copy), copy.getTopology(), copy.getErrhandler()),
                    List.of(MPI.CONGRUENT, original.getTopology(), MPI.ERRORS_RETURN));
            Request send = copy.iSend(null, 0, INT, copy.getRank(), 1);
            copy.probe(copy.getRank(), 1);
            same(original.iProbe(MPI.ANY_SOURCE, 1), null);
            copy.recv(null, 0, INT, copy.getRank(), 1);
            send.waitFor();
            copy.free();
        }
    }
}
