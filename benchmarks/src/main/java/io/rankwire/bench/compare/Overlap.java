package io.rankwire.bench.compare;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.bench.Median;
import io.rankwire.bench.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Locale;

/** How much of an asynchronous 16 MiB transfer is hidden while one end computes for twice as long, and the other end waits. */
public final class Overlap {
    private static final int BYTES = 16 << 20;
    private static final int TRIALS = 201;

    private Overlap() {}

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            if (world.rank() == 0)
                System.out.println(
                        "| Memory | Computes | Alone, µs | Computing, µs | Both, µs | Hidden |\n|---|---|--:|--:|--:|--:|");
            for (Memory memory : Memory.ON_HOST) {
                Span data = memory.allocate(job, DataType.BYTE, BYTES);
                for (int busy = 0; busy < 2; busy++) {
                    medianNs(world, data, busy, 0);
                    long aloneNs = medianNs(world, data, busy, 0);
                    long computingNs = 2 * aloneNs;
                    long bothNs = medianNs(world, data, busy, computingNs);
                    if (world.rank() != 0) continue;
                    System.out.printf(
                            Locale.ROOT,
                            "| %s | %s | %d | %d | %d | %.0f%% |%n",
                            memory,
                            busy == 0 ? "sender" : "receiver",
                            aloneNs / 1000,
                            computingNs / 1000,
                            bothNs / 1000,
                            100 * Math.max(0, 1 - (double) (bothNs - computingNs) / aloneNs));
                }
            }
        }
    }

    /** The busy rank's time from the start of its call to the end of its wait. */
    private static long medianNs(Communicator world, Span data, int busy, long computingNs) {
        double[] times = new double[TRIALS];
        MemorySegment bytes = data.segment();
        for (int trial = 0; trial < TRIALS; trial++) {
            if (world.rank() == 0) bytes.set(ValueLayout.JAVA_BYTE, BYTES - 1, (byte) trial);
            world.barrier();
            long startNs = System.nanoTime();
            if (world.rank() == busy) {
                Request transfer = busy == 0 ? world.sendAsync(data, 1, 0) : world.recvAsync(data, 0, 0);
                compute(computingNs);
                transfer.await();
            } else if (busy == 0) {
                world.recv(data, 0, 0);
            } else {
                world.send(data, 1, 0);
            }
            times[trial] = (double) (System.nanoTime() - startNs);
            if (bytes.get(ValueLayout.JAVA_BYTE, BYTES - 1) != (byte) trial) throw new AssertionError("wrong data");
        }
        return world.bcast((long) Median.of(times), busy);
    }

    /** Takes so much of this thread's own processor time, so that a core lost to the library shows. */
    private static void compute(long durationNs) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        for (long startNs = threads.getCurrentThreadCpuTime();
                threads.getCurrentThreadCpuTime() - startNs < durationNs; ) {
            for (int i = 0; i < 100; i++) Thread.onSpinWait();
        }
    }
}
