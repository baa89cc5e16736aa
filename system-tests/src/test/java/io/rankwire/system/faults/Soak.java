package io.rankwire.system.faults;

import com.sun.management.UnixOperatingSystemMXBean;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;

/** Mixed traffic from many threads for so many seconds. Prints the rank's memory and descriptors after each tenth. */
public final class Soak {
    private static final int THREADS = 6;

    private Soak() {}

    public static void main(String[] args) throws Exception {
        long tenthNs = Long.parseLong(args[0]) * 100_000_000;
        try (Job job = Rankwire.join()) {
            for (int tenth = 1; tenth <= 10; tenth++) {
                long endNs = System.nanoTime() + tenthNs;
                List<FutureTask<Long>> workers = new ArrayList<>();
                for (int thread = 0; thread < THREADS; thread++) {
                    Communicator comm = job.world().dup();
                    var random = new SplittableRandom(THREADS * tenth + thread);
                    workers.add(new FutureTask<>(() -> work(comm, random, endNs)));
                    (thread % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(workers.getLast());
                }
                long rounds = 0;
                for (FutureTask<Long> worker : workers) rounds += worker.get();
                report(job.world().rank(), tenth, rounds);
            }
        }
    }

    private static long work(Communicator comm, SplittableRandom random, long endNs) {
        long rounds = 0;
        try (comm) {
            for (; comm.agree(System.nanoTime() - endNs < 0); rounds++) {
                for (int i = 0; i < 8; i++) Faults.round(comm, 1 << random.nextInt(17));
                try (Communicator half = comm.split(comm.rank() % 2, 0);
                        Arena arena = Arena.ofShared()) {
                    MemorySegment memory = arena.allocate(1L << random.nextInt(21));
                    half.bcastAsync(Span.of(memory, DataType.BYTE), 0)
                            .toFuture()
                            .join();
                    half.recvAsync(Span.of(new int[1]), Communicator.ANY_SOURCE, 9)
                            .cancel();
                }
            }
        }
        return rounds;
    }

    private static void report(int rank, int tenth, long rounds) throws IOException {
        System.gc();
        long heapKib = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10;
        String residentKib =
                Files.readString(Path.of("/proc/self/status")).replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1");
        long descriptors =
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
        System.out.println(rank + " " + tenth + " " + rounds + " " + heapKib + " " + residentKib + " " + descriptors);
    }
}
