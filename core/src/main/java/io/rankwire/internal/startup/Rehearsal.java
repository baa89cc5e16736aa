package io.rankwire.internal.startup;

import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.internal.control.Bootstraps;
import io.rankwire.internal.control.RankMain;
import io.rankwire.internal.hosting.Redirection;
import io.rankwire.internal.job.ThreadJob;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.transport.Providers;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * Does what most ranks do first, so that the JVM records the classes that it takes. It is in this jar because a cache
 * serves only class paths that begin with the jars that it was made from.
 */
public final class Rehearsal {
    /** A call that is repeated takes a shorter way. */
    private static final int ROUNDS = 3;

    private Rehearsal() {}

    public static void main(String[] args) throws IOException, ClassNotFoundException {
        try (Job job = Rankwire.join()) {
            rehearse(job.world());
            rehearseLoading();
            // Its ranks share a JVM, so two more join as if they were processes.
            if (job.world().rank() == 0)
                ThreadJob.run(2, Settings.defaults(), Providers.installed(), Rehearsal::rehearse);
            System.out.printf("rank %d of %d%n", job.world().rank(), job.world().size());
        }
    }

    private static void rehearseLoading() throws IOException, ClassNotFoundException {
        Class.forName(Bootstraps.class.getName()); // Only a rank that is a whole process asks it.
        Class.forName("mpi.MPI", false, Thread.currentThread().getContextClassLoader());
        try (InputStream exits = RankMain.class.getResourceAsStream("RankMain.class")) {
            new Redirection(false).apply(exits.readAllBytes());
        }
    }

    private static void rehearse(Communicator world) {
        for (int round = 0; round < ROUNDS; round++) makeEachCall(world);
        world.split(0, 0).close();
    }

    private static void makeEachCall(Communicator world) {
        int size = world.size();
        int next = (world.rank() + 1) % size;
        int previous = (world.rank() + size - 1) % size;
        world.barrier();
        world.allReduce(world.bcast(1, 0), Op.SUM);
        world.allReduce(1L, Op.SUM);
        world.allReduce(1.0, Op.MAX);
        for (int count : new int[] {size, size << 10, size << 16}) {
            Span doubles = Span.of(new double[count]);
            Span floats = world.job().allocate(DataType.FLOAT, count);
            for (Span data : List.of(doubles, floats)) {
                Span other = world.job().allocate(data.type(), count);
                Span block = other.slice(0, count / size);
                Request.awaitAll(List.of(world.recvAsync(other, previous, 0), world.sendAsync(data, next, 0)));
                world.sendRecv(data, next, other, previous, 0);
                if (world.rank() == 0) world.send(data, size - 1, 0);
                else if (world.rank() == size - 1) world.recv(other, 0, 0);
                world.bcast(data, 0);
                world.allReduce(data, Op.SUM);
                world.allReduce(data, other, Op.SUM);
                world.allReduceAsync(data, Op.SUM).await();
                world.reduce(data, other, Op.SUM, 0);
                world.reduceScatter(data, block, Op.SUM);
                world.allGather(block, data);
                world.allGather(block, data, Blocks.even(count, size));
                world.gather(block, data, 0);
                world.scatter(data, block, 0);
                world.allToAll(data, other);
            }
        }
    }
}
