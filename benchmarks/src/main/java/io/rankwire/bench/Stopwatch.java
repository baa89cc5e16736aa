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

    /** Enough calls for the optimising compiler to take up an operation. */
    private static final long WARM_CALLS = 320_000;

    /** The compiler reports its time only as each method is done, so one quiet batch proves little. */
    private static final int QUIET_BATCHES = 4;

    /** How long a warm-up took, and whether it made all the calls that the compiler needs. */
    public record WarmUp(double seconds, long calls, boolean complete) {}

    /** How many runs fill a batch, and how long it took to find out. */
    public record Pace(long runs, double seconds) {}

    private final Communicator world;

    public Stopwatch(Communicator world) {
        this.world = world;
    }

    /** Gets the code of an operation compiled, unless the time runs out first. Pass its smallest case. */
    public WarmUp warmUp(Runnable workload, double limitSeconds) {
        double spent = 0;
        long calls = 0;
        for (long batch = 1; calls < WARM_CALLS && spent < limitSeconds; ) {
            double seconds = secondsPerRun(workload, batch) * (double) batch;
            spent += seconds;
            calls += batch;
            if (seconds < BATCH_SECONDS) batch *= 2;
        }
        return new WarmUp(spent, calls, calls >= WARM_CALLS);
    }

    /** The median of nine batches. */
    public double medianSeconds(Runnable workload, long runs) {
        double[] batches = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) batches[i] = secondsPerRun(workload, runs);
        return Median.of(batches);
    }

    /** Runs until four batches of 30 ms in a row have passed in which no rank compiled code, or the time is up. */
    public Pace settle(Runnable workload, double limitSeconds) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        double spent = secondsPerRun(workload, 1);
        long runs = 1;
        for (int quiet = 0; ; ) {
            long compiledMs = compiler.getTotalCompilationTime();
            double seconds = secondsPerRun(workload, runs) * (double) runs;
            spent += seconds;
            boolean idle = world.allReduce(compiler.getTotalCompilationTime() == compiledMs, Op.AND);
            if (seconds < BATCH_SECONDS / 2) {
                runs *= 2;
                continue;
            }
            runs = (long) Math.ceil((double) runs * BATCH_SECONDS / seconds);
            quiet = idle ? quiet + 1 : 0;
            if (quiet == QUIET_BATCHES || spent > limitSeconds) return new Pace(runs, spent);
        }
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
    public double secondsPerRun(Runnable workload, long runs) {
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
