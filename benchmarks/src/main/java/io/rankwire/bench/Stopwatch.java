package io.rankwire.bench;

import io.rankwire.Communicator;
import io.rankwire.Op;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import org.HdrHistogram.Histogram;

/** Times workloads as {@code native/mpi_baseline.c} does: batches between barriers, each timed on its slowest rank. */
public final class Stopwatch {
    private static final int BATCHES = 9;
    private static final double BATCH_SECONDS = 0.03;

    /** Enough calls for the optimising compiler to take up an operation, and the most time to spend on them. */
    private static final long WARM_CALLS = 120_000;

    private static final double WARM_SECONDS = 8;

    /** The compiler reports its time only as each method is done, so one quiet batch proves little. */
    private static final int QUIET_BATCHES = 4;

    private final Communicator world;

    public Stopwatch(Communicator world) {
        this.world = world;
    }

    /** Gets the code of an operation compiled. Pass its smallest case. */
    public void warmUp(Workload workload) {
        double spent = 0;
        for (long calls = 0, batch = 16;
                calls < WARM_CALLS && spent < WARM_SECONDS;
                calls += batch, batch += batch / 4) {
            spent += secondsPerRun(workload, batch) * (double) batch;
        }
    }

    /** The median of nine batches of {@link #steadyRuns}. */
    public double steadySeconds(Workload workload) {
        long runs = steadyRuns(workload);
        double[] batches = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) batches[i] = secondsPerRun(workload, runs);
        return Median.of(batches);
    }

    /** How many runs fill 30 ms, once four such batches in a row have passed in which no rank compiled code. */
    public long steadyRuns(Workload workload) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long runs = 1;
        secondsPerRun(workload, runs);
        double spent = 0;
        for (int quiet = 0; quiet < QUIET_BATCHES; ) {
            long compiledMs = compiler.getTotalCompilationTime();
            double seconds = secondsPerRun(workload, runs) * (double) runs;
            spent += seconds;
            boolean idle = world.allReduce(compiler.getTotalCompilationTime() == compiledMs, Op.AND);
            if (seconds < BATCH_SECONDS) runs *= 2;
            else quiet = idle || spent > WARM_SECONDS / 2 ? quiet + 1 : 0;
        }
        return runs;
    }

    /** Runs for at least {@code warmSeconds}, and returns how many runs fill a batch. */
    public long runsFor(Workload workload, double batchSeconds, double warmSeconds) {
        long runs = 1;
        for (double spent = 0; ; ) {
            double seconds = secondsPerRun(workload, runs) * (double) runs;
            spent += seconds;
            if (seconds < batchSeconds) runs *= 2;
            else if (spent >= warmSeconds) return runs;
        }
    }

    /** One batch. */
    public double secondsPerRun(Workload workload, long runs) {
        world.barrier();
        long startNs = System.nanoTime();
        for (long i = 0; i < runs; i++) workload.run();
        return (double) world.allReduce(System.nanoTime() - startNs, Op.MAX) / 1e9 / (double) runs;
    }

    /** This rank's nanoseconds for each of so many runs. */
    Histogram distribution(Workload workload, long runs) {
        var histogram = new Histogram(3);
        world.barrier();
        for (long i = 0; i < runs; i++) {
            long startNs = System.nanoTime();
            workload.run();
            histogram.recordValue(System.nanoTime() - startNs);
        }
        return histogram;
    }
}
