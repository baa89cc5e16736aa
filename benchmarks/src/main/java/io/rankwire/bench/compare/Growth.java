package io.rankwire.bench.compare;

import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.bench.Case;
import io.rankwire.bench.Element;
import io.rankwire.bench.Memory;
import io.rankwire.bench.Operation;
import io.rankwire.bench.Reduction;
import io.rankwire.bench.Stopwatch;
import io.rankwire.bench.Workload;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** How time and heap grow with the number of ranks, as threads, and with the number of pending requests. */
public final class Growth {
    private Growth() {}

    public static void main(String[] args) {
        System.out.println("| Case | Count | Time, µs | Heap, KiB | Each, µs | Each, KiB |\n|---|--:|--:|--:|--:|--:|");
        for (int pass = 0; pass < 2; pass++) {
            boolean warm = pass > 0;
            for (int ranks : new int[] {16, 160}) ranks(ranks, warm);
            for (int requests : new int[] {1000, 100_000}) requests(requests, warm);
        }
    }

    private static void ranks(int ranks, boolean print) {
        long before = heap();
        Rankwire.run(ranks, world -> {
            var subject = new Case(Operation.ALLREDUCE, 2, Element.FLOAT, Reduction.SUM, 0, Memory.HEAP, false);
            var workload = new Workload(world, subject);
            var stopwatch = new Stopwatch(world);
            double seconds = stopwatch.medianSeconds(
                    workload, stopwatch.settle(workload, 4).runs());
            if (workload.countWrong() > 0) throw new AssertionError("allReduce went wrong");
            if (world.rank() == 0 && print) print("Ranks in an 8 B allReduce", ranks, seconds * 1e9, heap() - before);
            world.barrier();
        });
    }

    private static void requests(int count, boolean print) {
        Rankwire.run(1, world -> {
            int[] got = new int[count];
            long[] times = new long[2_000_000 / count];
            long bytes = 0;
            for (int trial = 0; trial < times.length; trial++) {
                long before = trial == 0 ? heap() : 0;
                long startNs = System.nanoTime();
                List<Request> pending = IntStream.range(0, count)
                        .mapToObj(tag -> world.recvAsync(Span.of(got, tag, 1), 0, tag))
                        .toList();
                if (trial == 0) bytes = heap() - before;
                for (int tag = count - 1; tag >= 0; tag--) world.send(Span.of(new int[] {tag + trial}), 0, tag);
                Request.awaitAll(pending);
                times[trial] = System.nanoTime() - startNs;
                if (got[count - 1] != count - 1 + trial) throw new AssertionError("wrong data");
            }
            Arrays.sort(times);
            if (print) print("Receives, matched in reverse", count, (double) times[times.length / 2], bytes);
        });
    }

    private static long heap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static void print(String name, int count, double nanos, long bytes) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %.0f | %d | %.2f | %.2f |%n",
                name,
                count,
                nanos / 1e3,
                bytes >> 10,
                nanos / 1e3 / count,
                bytes / 1024.0 / count);
    }
}
