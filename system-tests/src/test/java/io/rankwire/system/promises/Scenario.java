package io.rankwire.system.promises;

import static io.rankwire.Communicator.ANY_SOURCE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Traffic;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Timer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The programs of {@link PromisesTest}, chosen by name. Each checks its own data, and prints what the test judges. */
public final class Scenario {
    private final Job job;
    private final Communicator world;
    private final int rank;

    private Scenario(Job job) {
        this.job = job;
        this.world = job.world();
        this.rank = world.rank();
    }

    public static void main(String[] args) throws Exception {
        try (Job job = Rankwire.join()) {
            var scenario = new Scenario(job);
            switch (args[0]) {
                case "crowd" -> scenario.crowd();
                case "flood" -> scenario.flood();
                case "huge" -> scenario.huge();
                case "long" -> scenario.longMessage();
                case "mixed-blocks" -> scenario.mixedBlocks();
                case "within-hosts" -> scenario.withinHosts();
                case "throw" -> scenario.throwWithSendsPending();
                case "killed-sender" -> scenario.killedSender();
                case "killed-in-collective" -> scenario.killedInCollective();
                case "bits" -> scenario.bits();
                case "skipped-barrier" -> scenario.skippedBarrier();
                case "paused" -> scenario.paused();
                case "null-pointers" -> scenario.nullPointers();
                case "allocation" -> scenario.allocation();
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    /** Works through all shared memory, and then has rank 0 wait for five seconds. */
    private void crowd() throws IOException, InterruptedException {
        for (int i = 0; i < 10_000; i++) world.barrier();
        Span data = Span.of(new int[world.size() << 15]);
        for (int i = 0; i < 4; i++) {
            world.allReduce(data, Op.SUM);
            world.allToAll(data, data);
        }
        int ranksInProcess;
        try (Communicator process = world.split((int) ProcessHandle.current().pid(), 0)) {
            ranksInProcess = process.size();
        }
        long sharedBytes = world.allReduce(sharedBytesOfThisProcess() / ranksInProcess, Op.SUM);
        if (rank == 1) {
            Thread.sleep(5000);
            world.send(Span.of(new int[1]), 0, 0);
        } else if (rank == 0) {
            System.out.println("shared bytes " + sharedBytes);
            Duration before = cpuTime();
            long startNs = System.nanoTime();
            world.recv(Span.of(new int[1]), 1, 0);
            System.out.println("idle permille "
                    + 1000 * cpuTime().minus(before).toNanos() / (System.nanoTime() - startNs) / ranksInProcess);
        }
        world.barrier();
    }

    private void flood() throws IOException, InterruptedException {
        int[] message = new int[256];
        Span span = Span.of(message);
        if (rank == 1) Thread.sleep(1500);
        for (int i = 0; i < 1_000_000; i++) {
            message[255] = rank == 0 ? i : -1;
            if (rank == 0) world.send(span, 1, 0);
            else world.recv(span, 0, 0);
            check(message[255] == i, "the order of message " + i);
        }
        System.out.println("peak kibibytes " + statusValue("VmHWM:"));
    }

    private void huge() {
        long half = (1L << 30) + 4096;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(2 * half);
            Span all = Span.of(memory, DataType.BYTE);
            memory.asSlice(rank * half, half).fill((byte) (rank + 1));
            world.allGather(all.slice(rank * half, half), all);
            expect(memory, half, 1, 2);
            world.allReduce(all, Op.SUM);
            expect(memory, half, 2, 4);
            if (rank == 0) {
                world.send(all, 1, 0);
            } else {
                memory.fill((byte) 0);
                check(world.recv(all, 0, 0).count() == 2 * half, "the count");
                expect(memory, half, 2, 4);
                System.out.println("huge ok");
            }
        }
    }

    /** Long blocks in heap arrays on all ranks, in native memory on some, and on all. Prints which went as messages. */
    private void mixedBlocks() {
        int block = 70_001;
        int size = world.size();
        for (int natives : new int[] {0, 1, size}) {
            int[] values = new int[size * block];
            Arrays.setAll(values, i -> rank * values.length + i);
            Span in = rank < natives ? job.allocate(DataType.INT, values.length) : Span.of(new int[values.length]);
            Span out = rank < natives ? job.allocate(DataType.INT, values.length) : Span.of(new int[values.length]);
            Span.of(values).copyTo(in);
            long before = bytesSent();
            for (int round = 0; round < 3; round++) {
                world.allToAll(in, out);
                expect(out, i -> i / block * values.length + rank * block + i % block);
                world.allGather(in.slice(0, block), out);
                expect(out, i -> i / block * values.length + i % block);
                int root = round % size;
                in.copyTo(out);
                world.bcast(out, root);
                expect(out, i -> root * values.length + i);
            }
            if (rank == 0) System.out.println(bytesSent() - before > block ? "messages" : "group steps");
        }
    }

    /** For two hosts. Rank 0 prints how many messages all ranks sent within their own for an allReduce of 24 KB. */
    private void withinHosts() {
        int size = world.size();
        Span data = Span.of(new int[6000]);
        Span.of(IntStream.range(0, 6000).map(i -> i + rank).toArray()).copyTo(data);
        world.allReduce(data, Op.SUM);
        expect(data, i -> size * i + size * (size - 1) / 2);
        long local = job.traffic().stream()
                .filter(peer -> 2 * peer.peer() / size == 2 * rank / size)
                .mapToLong(Traffic::messagesSent)
                .sum();
        long total = world.allReduce(local, Op.SUM);
        if (rank == 0) System.out.println(total + " messages within hosts");
    }

    private long bytesSent() {
        return job.traffic().stream().mapToLong(Traffic::bytesSent).sum();
    }

    private static void expect(Span span, IntUnaryOperator expected) {
        int[] values = new int[(int) span.count()];
        span.copyTo(Span.of(values));
        for (int i = 0; i < values.length; i++) check(values[i] == expected.applyAsInt(i), "an element");
    }

    private void longMessage() {
        byte[] data = new byte[64 << 20];
        new Random(1).nextBytes(data);
        Span memory = job.allocate(DataType.BYTE, data.length);
        if (rank == 0) memory.segment().copyFrom(MemorySegment.ofArray(data));
        if (rank == 0) world.send(memory, 1, 0);
        if (rank == 1) world.recv(memory, 0, 0);
        world.bcast(memory, 1);
        check(memory.segment().mismatch(MemorySegment.ofArray(data)) == -1, "the data");
        System.out.println("long ok");
    }

    private void throwWithSendsPending() {
        world.barrier();
        world.sendAsync(job.allocate(DataType.BYTE, 64 << 20), 1 - rank, 0);
        throw new IllegalStateException("leaving");
    }

    /** Rank 1 is killed in the middle of its stream. */
    private void killedSender() {
        int[] message = new int[3000];
        if (rank == 1) {
            System.out.println("victim " + ProcessHandle.current().pid());
            for (int i = 0; i < 100_000_000; i++) {
                Arrays.fill(message, i);
                world.send(Span.of(message, 0, 1 + i % message.length), 0, 0);
            }
        } else if (rank == 2) {
            world.recv(Span.of(message), 0, 0);
            world.send(Span.of(new int[] {77}), 0, 0);
        } else {
            List<Integer> lost = lostIn(() -> {
                for (int i = 0; i < 100_000_000; i++) {
                    int count = (int) world.recv(Span.of(message), 1, 0).count();
                    check(message[0] == i && message[count - 1] == i, "message " + i);
                    if (i == 1000) System.out.println("streaming");
                }
            });
            List<Integer> told = lostIn(() -> world.recv(Span.of(message), ANY_SOURCE, 0));
            Request afterwards = world.recvAsync(Span.of(message), ANY_SOURCE, 0);
            world.send(Span.of(new int[1]), 2, 0);
            System.out.println("lost " + lost + ", told " + told + ", then rank "
                    + afterwards.await().source() + " sent " + message[0]);
        }
    }

    private void killedInCollective() {
        Span data = job.allocate(DataType.INT, 4 * 100_000);
        if (rank == 2) System.out.println("victim " + ProcessHandle.current().pid());
        List<Integer> lost = lostIn(() -> {
            for (int i = 0; i < 10_000_000; i++) {
                world.allReduce(data, Op.MAX);
                world.scan(data, data, Op.MAX);
                if (rank == 0 && i == 3) System.out.println("streaming");
            }
        });
        System.out.println("lost " + lost);
    }

    private void bits() {
        var random = new Random(rank);
        int digest = 0;
        for (int count : new int[] {3, 3000, 300_000}) {
            double[] data = random.doubles(count)
                    .map(value -> Math.pow(10, 16 * value) * (value - 0.5))
                    .toArray();
            world.allReduce(Span.of(data), Op.SUM);
            digest = 31 * digest + Arrays.hashCode(data);
        }
        System.out.println(digest);
    }

    private void skippedBarrier() {
        // A thread that might still send, or the job could end as a deadlock before its time is up.
        new Timer(true);
        System.out.println("ready");
        if (rank == 3) world.recv(Span.of(new int[1]), 0, 9);
        world.barrier();
    }

    /** The test stops rank 1 for a while. */
    private void paused() throws IOException {
        if (rank == 1) System.out.println("victim " + ProcessHandle.current().pid());
        long rounds = 0;
        int[] data = new int[200_000];
        while (world.bcast(rank == 0 && System.in.available() == 0, 0) && ++rounds < 10_000_000) {
            Arrays.fill(data, rank);
            world.allReduce(Span.of(data), Op.SUM);
            check(data[data.length - 1] == 3, "the sum");
        }
        System.out.println("paused ok");
    }

    private void nullPointers() {
        longMessage();
        Object[] objects = {null, "text"};
        int caught = 0;
        for (int i = 0; i < 2_000_000; i++) {
            try {
                check(objects[i & 1].hashCode() != 0, "a hash");
            } catch (NullPointerException expected) {
                caught++;
            }
        }
        System.out.println("caught " + world.allReduce(caught, Op.MIN));
    }

    private void allocation() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<Span> spans =
                List.of(Span.of(new double[2]), Span.of(new double[20_000]), job.allocate(DataType.DOUBLE, 20_000));
        Runnable round = () -> {
            world.barrier();
            world.allReduce(1L, Op.SUM);
            for (int i = 0; i < spans.size(); i++) {
                Span data = spans.get(i);
                world.bcast(data, 1);
                world.allReduce(data, Op.MAX);
                world.scan(data, data, Op.MAX);
                world.allToAll(data, data);
                if (rank == 0) world.send(data, 1, 0);
                else world.recv(data, 0, 0);
            }
        };
        for (int i = 0; i < 3000; i++) round.run();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 3000; i++) round.run();
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        System.out.println((rank == 0 ? "sender" : "receiver") + " bytes per round " + bytes / 3000);
    }

    private static List<Integer> lostIn(Runnable calls) {
        try {
            calls.run();
            return List.of();
        } catch (RankFailedException e) {
            return e.ranks();
        }
    }

    private static void expect(MemorySegment memory, long half, int first, int second) {
        for (long at = 0; at < 2 * half; at += at < 2 * half - 9000 ? 4099 : 1) {
            check(memory.get(JAVA_BYTE, at) == (at < half ? first : second), "a byte");
        }
    }

    /** The pages of shared memory that exist, divided among the processes that have mapped them. */
    private static long sharedBytesOfThisProcess() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/smaps_rollup")).stream()
                .filter(each -> each.startsWith("Pss_Shmem:"))
                .findFirst()
                .orElseThrow();
        return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
    }

    private static String statusValue(String name) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(name))
                .findFirst()
                .orElseThrow()
                .replaceAll("\\D", "");
    }

    /** Of all Java threads. The JIT compiler's are left out, as it is still at work on the calls before the wait. */
    private static Duration cpuTime() {
        var threads = ManagementFactory.getThreadMXBean();
        return Duration.ofNanos(Arrays.stream(threads.getAllThreadIds())
                .map(threads::getThreadCpuTime)
                .sum());
    }

    private static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what + " is wrong");
    }
}
