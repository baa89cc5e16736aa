package mpi;

import static mpi.Datatype.isObjects;
import static mpi.Datatype.items;

import io.rankwire.mpi.internal.Cartesian;
import io.rankwire.mpi.internal.Collectives;
import io.rankwire.mpi.internal.GeneralGraph;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Parts;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A communicator within one group. A collective's two buffers may be the same array. Topologies keep the ranks' order. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public class Intracomm extends Comm {
    Intracomm() {}

    /** Divides the ranks by colour, and orders each part by key. {@link MPI#UNDEFINED} gives null. */
    public @Nullable Intracomm Split(int colour, int key) throws MPIException {
        return makeOrNull(new Intracomm(), () -> channel().split(colour, key));
    }

    /** Makes a communicator of a group. Other ranks get null. */
    public @Nullable Intracomm Create(Group group) throws MPIException {
        return makeOrNull(new Intracomm(), () -> channel().subset(Group.of(group)));
    }

    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return makeOrNull(new Cartcomm(), () -> Cartesian.create(channel(), dims, periods));
    }

    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return makeOrNull(new Graphcomm(), () -> GeneralGraph.create(channel(), index, edges));
    }

    /** Returns once all ranks have called it. */
    public void Barrier() throws MPIException {
        MPI.run(() -> channel().collectives(false).barrier());
    }

    /** Copies the root's items to the other ranks. */
    public void Bcast(Object buf, int offset, int count, Datatype type, int root) throws MPIException {
        Items data = items(buf, offset, count, type);
        if (data.buffer() instanceof mpjbuf.Buffer packed) MPI.run(() -> Packing.bcast(channel().local, packed, root));
        else run(type, plain -> plain.bcast(data, root), objects -> objects.bcast(data, root));
    }

    /** Collects each rank's block on the root. */
    public void Gather(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        gather(
                sendtype,
                items(sendbuf, sendoffset, sendcount, sendtype),
                Parts.even(items(recvbuf, recvoffset, recvcount, recvtype)),
                root);
    }

    public void Gatherv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        gather(
                sendtype,
                items(sendbuf, sendoffset, sendcount, sendtype),
                Parts.varied(items(recvbuf, recvoffset, 0, recvtype), recvcounts, displs),
                root);
    }

    /** Gives each rank its block of the root's buffer. */
    public void Scatter(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        scatter(
                recvtype,
                Parts.even(items(sendbuf, sendoffset, sendcount, sendtype)),
                items(recvbuf, recvoffset, recvcount, recvtype),
                root);
    }

    public void Scatterv(
            Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] displs,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        scatter(
                recvtype,
                Parts.varied(items(sendbuf, sendoffset, 0, sendtype), sendcounts, displs),
                items(recvbuf, recvoffset, recvcount, recvtype),
                root);
    }

    /** Collects each rank's block on all ranks. */
    public void Allgather(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        allGather(
                sendtype,
                items(sendbuf, sendoffset, sendcount, sendtype),
                Parts.even(items(recvbuf, recvoffset, recvcount, recvtype)));
    }

    public void Allgatherv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        allGather(
                sendtype,
                items(sendbuf, sendoffset, sendcount, sendtype),
                Parts.varied(items(recvbuf, recvoffset, 0, recvtype), recvcounts, displs));
    }

    /** Sends block j of rank i to be block i of rank j. */
    public void Alltoall(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        allToAll(
                sendtype,
                Parts.even(items(sendbuf, sendoffset, sendcount, sendtype)),
                Parts.even(items(recvbuf, recvoffset, recvcount, recvtype)));
    }

    public void Alltoallv(
            Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        allToAll(
                sendtype,
                Parts.varied(items(sendbuf, sendoffset, 0, sendtype), sendcounts, sdispls),
                Parts.varied(items(recvbuf, recvoffset, 0, recvtype), recvcounts, rdispls));
    }

    /** Gives the root the combination of all ranks' items. */
    public void Reduce(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype type, Op op, int root)
            throws MPIException {
        Items in = items(sendbuf, sendoffset, count, type);
        Items out = items(recvbuf, recvoffset, count, type);
        run(
                type,
                plain -> plain.reduce(in, out, Op.of(op, type), root),
                objects -> objects.reduce(in, out, type, op, root));
    }

    /** Gives all ranks the combination of all ranks' items. */
    public void Allreduce(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype type, Op op)
            throws MPIException {
        Items in = items(sendbuf, sendoffset, count, type);
        Items out = items(recvbuf, recvoffset, count, type);
        run(
                type,
                plain -> plain.allReduce(in, out, Op.of(op, type)),
                objects -> objects.reduceFirst(Size(), in, out, type, op));
    }

    /** Combines all ranks' items, and gives each rank a block of its own length. */
    public void Reduce_scatter(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        Items in = items(sendbuf, sendoffset, 0, type);
        Items out = items(recvbuf, recvoffset, 0, type);
        run(
                type,
                plain -> plain.reduceScatter(in, out, Collectives.counts(recvcounts), Op.of(op, type)),
                objects -> objects.reduceScatter(in, out, recvcounts, type, op));
    }

    /** Gives each rank the combination of the items of the ranks up to its own. */
    public void Scan(Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype type, Op op)
            throws MPIException {
        Items in = items(sendbuf, sendoffset, count, type);
        Items out = items(recvbuf, recvoffset, count, type);
        run(
                type,
                plain -> plain.scan(in, out, Op.of(op, type), true),
                objects -> objects.reduceFirst(Rank() + 1, in, out, type, op));
    }

    private void gather(Datatype type, Items mine, Parts all, int root) {
        run(type, plain -> plain.gather(mine, all, root), objects -> objects.gather(mine, all, root));
    }

    private void scatter(Datatype type, Parts all, Items mine, int root) {
        run(type, plain -> plain.scatter(all, mine, root), objects -> objects.scatter(all, mine, root));
    }

    private void allGather(Datatype type, Items mine, Parts all) {
        run(type, plain -> plain.allGather(mine, all), objects -> objects.allGather(mine, all));
    }

    private void allToAll(Datatype type, Parts input, Parts output) {
        run(type, plain -> plain.allToAll(input, output), objects -> objects.allToAll(input, output));
    }

    private void run(Datatype type, Consumer<Collectives> plain, Consumer<ObjectCollectives> objects) {
        MPI.run(() -> {
            if (isObjects(type)) objects.accept(new ObjectCollectives(channel().local));
            else plain.accept(channel().collectives(false));
        });
    }
}
