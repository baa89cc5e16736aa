package io.rankwire.system.network;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;

/** The programs of the network tests. Each checks its own data. */
public final class Traffic {
    private Traffic() {}

    public static void main(String[] arguments) throws Exception {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            switch (arguments[0]) {
                case "sizes" -> sizes(world);
                case "links" -> links(world);
                case "all-to-all" -> allToAll(world);
                case "all-reduce" -> allReduce(world);
                case "pause" -> pause(world);
                case "cut" -> cut(world);
                case "idle" -> idle(world);
                case "no-close" -> noClose(world);
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        }
    }

    private static void sizes(Communicator world) {
        for (int i = 0; i < 200; i++) pass(world, i);
        for (int bytes = 1000; bytes < 8 << 20; bytes *= 3) pass(world, bytes);
        System.out.println("right");
    }

    /** Prints the MiB that rank 0 sent on each link. */
    private static void links(Communicator world) throws IOException {
        for (int i = 0; i < 4; i++) pass(world, 16 << 20);
        if (world.rank() != 0) return;
        for (String link : new String[] {"eth0", "ib0"}) {
            String bytes = Files.readString(Path.of("/sys/class/net", link, "statistics/tx_bytes"));
            System.out.println(Long.parseLong(bytes.strip()) >> 20);
        }
    }

    /** Prints what each host sent to the others, over the size of the vector. */
    private static void allReduce(Communicator world) {
        Span vector = Span.of(new float[4 << 20]);
        world.allReduce(vector, Op.SUM);
        long sent = world.job().traffic().stream()
                .filter(peer -> !peer.bytesSentByLane().containsKey("shm"))
                .mapToLong(peer -> peer.bytesSent())
                .sum();
        sent = world.splitByHost().allReduce(sent, Op.SUM);
        if (world.job().localRank() == 0) System.out.println((double) sent / (double) vector.bytes());
    }

    private static void allToAll(Communicator world) {
        int block = 32 << 10;
        int[] out = new int[block * world.size()];
        int[] in = new int[out.length];
        Arrays.setAll(out, i -> world.rank() * out.length + i);
        for (int round = 0; round < 8; round++) world.allToAll(Span.of(out), Span.of(in));
        for (int i = 0; i < in.length; i++) check(in[i] == i / block * out.length + world.rank() * block + i % block);
        System.out.println("right");
    }

    /** Rank 1 is stopped for 15 s and then computes for 60 s, each time with more sent to it than it has room for. */
    private static void pause(Communicator world) throws Exception {
        pass(world, 8);
        long pid = ProcessHandle.current().pid();
        if (world.rank() == 1) shell("kill -STOP " + pid + "; sleep 15; kill -CONT " + pid);
        flood(world);
        if (world.rank() == 1) Thread.sleep(Duration.ofSeconds(60));
        flood(world);
        System.out.println("right");
    }

    private static void flood(Communicator world) {
        byte[] data = new byte[32 << 10];
        for (int i = 0; i < 400; i++) {
            data[9] = (byte) i;
            if (world.rank() == 0) world.send(Span.of(data), 1, 1);
            else world.recv(Span.of(data), 0, 1);
            check(data[9] == (byte) i);
        }
        pass(world, 4 << 20);
    }

    /** Takes down the link that carries the messages. The launcher's stays up, so only the lane can tell. */
    private static void cut(Communicator world) throws Exception {
        pass(world, 8);
        world.barrier();
        if (world.rank() == 1) shell("ip link set ib0 down");
        try {
            for (int i = 0; i < 100_000; i++) pass(world, 8);
        } catch (RankFailedException e) {
            System.out.println(e.getMessage());
            Thread.sleep(Duration.ofSeconds(12)); // Or the other would hear of this rank's close instead.
        }
    }

    /** Prints the share of a core that rank 0's threads, but for the compiler's, use while it waits. */
    private static void idle(Communicator world) throws Exception {
        pass(world, 8);
        Thread.sleep(Duration.ofSeconds(2));
        if (world.rank() == 1) Thread.sleep(Duration.ofSeconds(4));
        long before = cpuNs();
        long startNs = System.nanoTime();
        pass(world, 8);
        if (world.rank() == 0) System.out.println((cpuNs() - before) / (double) (System.nanoTime() - startNs));
    }

    private static long cpuNs() {
        var threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds())
                .map(threads::getThreadCpuTime)
                .sum();
    }

    /** Rank 0 exits straight after a burst of sends. */
    private static void noClose(Communicator world) {
        pass(world, 8);
        int[] value = {0};
        for (int i = 0; i < 3001; i++) {
            value[0] = i;
            if (world.rank() == 0) world.send(Span.of(value), 1, 1);
            else world.recv(Span.of(value), 0, 1);
            check(value[0] == i);
        }
        if (world.rank() == 0) System.exit(0);
        System.out.println("right");
    }

    /** Passes random bytes round the ring, from and to native memory. */
    private static void pass(Communicator world, int bytes) {
        int previous = (world.rank() + world.size() - 1) % world.size();
        var in = Arena.ofAuto().allocate(bytes);
        var out = Arena.ofAuto().allocateFrom(JAVA_BYTE, random(bytes, world.rank()));
        Request sent = world.sendAsync(Span.of(out, DataType.BYTE), (world.rank() + 1) % world.size(), 0);
        world.recv(Span.of(in, DataType.BYTE), previous, 0);
        sent.await();
        check(Arrays.equals(in.toArray(JAVA_BYTE), random(bytes, previous)));
    }

    private static byte[] random(int bytes, int rank) {
        byte[] data = new byte[bytes];
        new Random(31L * bytes + rank).nextBytes(data);
        return data;
    }

    private static void shell(String script) throws Exception {
        check(new ProcessBuilder("sh", "-c", script).start().waitFor() == 0);
    }

    private static void check(boolean right) {
        if (!right) throw new AssertionError("wrong result");
    }
}
