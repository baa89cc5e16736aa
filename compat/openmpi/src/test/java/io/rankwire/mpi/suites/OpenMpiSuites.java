package io.rankwire.mpi.suites;

import io.rankwire.mpi.internal.Suite;
import mpi.MPI;

/** Runs all suites as one job of 2 or 4 ranks, or ends the job in the way that the argument names. */
public final class OpenMpiSuites {
    private OpenMpiSuites() {}

    @SuppressWarnings({"static", "StaticQualifiedUsingExpression"})
    public static void main(String[] args) throws Exception {
        StackTraceElement[] frames = new Throwable().getStackTrace();
        Suite.same(frames[frames.length - 1].getClassName(), OpenMpiSuites.class.getName());
        Suite.holds(!MPI.isInitialized() && !MPI.isFinalized());
        Suite.says(Ranks.fails(0, MPI.COMM_WORLD::getRank), "MPI.Init");
        if (args.length > 0) {
            Suite.same(MPI.Init(args), args);
            if (MPI.COMM_WORLD.getRank() == 1 && args[0].equals("abort")) MPI.COMM_WORLD.abort(42);
            if (args[0].equals("ERRORS_ABORT")) MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_ABORT);
            if (MPI.COMM_WORLD.getRank() == 1) MPI.COMM_WORLD.send(null, 0, MPI.INT, 99, 0);
            MPI.COMM_WORLD.barrier();
        }
        Suite.same(MPI.InitThread(args, MPI.THREAD_MULTIPLE), MPI.THREAD_MULTIPLE);
        Suite.holds(new MPI().isInitialized()); // An instance is only another way to the static methods.
        Suite.same(MPI.COMM_WORLD.getErrhandler(), MPI.ERRORS_ARE_FATAL);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        Suite.runAll(
                MPI.COMM_WORLD::barrier,
                new EnvironmentSuite(),
                new BindingSuite(),
                new MessageSuite(),
                new DatatypeSuite(),
                new MovementSuite(),
                new ReductionSuite(),
                new CommunicatorSuite(),
                new TopologySuite(),
                new WindowSuite(),
                new FileSuite(),
                new PortSuite());
        MPI.Finalize();
        MPI.REQUEST_NULL.free();
        Suite.holds(MPI.isInitialized() && MPI.isFinalized());
        Suite.says(Ranks.fails(0, MPI.COMM_WORLD::barrier), "MPI.Finalize");
    }
}
