package io.rankwire.mpi.suites;

import io.rankwire.mpi.internal.Suite;
import mpi.MPI;

/** Runs all suites as one job of 2 or 4 ranks, with the argument {@code suites}; another ends the job in that way. */
public final class MpjSuites {
    private MpjSuites() {}

    @SuppressWarnings({"static", "StaticQualifiedUsingExpression"})
    public static void main(String[] args) throws Exception {
        Suite.holds(!MPI.Initialized());
        Ranks.fails("MPI.Init", MPI.COMM_WORLD::Rank);
        String[] own = MPI.Init(args);
        Suite.holds(new MPI().Initialized()); // An instance is only another way to the static methods.
        Suite.same(own, new String[] {args[3]});
        Suite.same(args[1], "" + MPI.COMM_WORLD.Size());
        Suite.same(MPI.initThread(MPI.THREAD_MULTIPLE, args.length, args), own);
        if (own[0].equals("abort") && args[0].equals("1")) MPI.COMM_WORLD.Abort(42);
        if (own[0].equals("fatal") && args[0].equals("1")) {
            MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
            MPI.COMM_WORLD.Send(null, 0, 0, MPI.INT, 99, 0);
        }
        MPI.COMM_WORLD.Barrier();
        runAll();
        MPI.Finalize();
        Suite.holds(!MPI.Initialized());
        Ranks.fails("MPI.Finalize", MPI.COMM_WORLD::Barrier);
        Suite.same(args[1], "" + MPI.COMM_WORLD.Size());
        MPI.Init(args);
        new MessageSuite().largeObjectsCrossWithoutDeadlock();
        MPI.Finalize();
    }

    static void runAll() throws Exception {
        Suite.runAll(
                MPI.COMM_WORLD::Barrier,
                new MessageSuite(),
                new HabitSuite(),
                new DatatypeSuite(),
                new CollectiveSuite(),
                new CommunicatorSuite());
    }
}
