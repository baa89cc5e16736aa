package io.rankwire.system.network;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Messages and collectives of every size, each checked, from when it has made the file {@code /run/mixing} until there is
 * a file {@code /run/enough}. All messages have one tag and differ, so one that is lost, doubled or out of order is wrong.
 * Each rank then prints its count of rounds and of resumptions.
 */
public final class Mix {
    private static final int MAX_ROUNDS = 1_000_000;

    private Mix() {}

    public static void main(String[] arguments) throws Exception {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            int rounds = 0;
            for (boolean more = true; more && rounds < MAX_ROUNDS; rounds++) {
                var random = new SplittableRandom(rounds);
                messages(world, random);
                collectives(world, random);
                if (rounds == 0 && world.rank() == 0) Files.createFile(Path.of("/run/mixing"));
                more = world.bcast(Files.exists(Path.of("/run/enough")) ? 0 : 1, 0) == 1;
            }
            System.out.println(rounds + " " + resumptions());
        }
    }

    /** A burst from each rank to each other. */
    private static void messages(Communicator world, SplittableRandom random) {
        List<Request> sends = new ArrayList<>();
        int[] counts = random.ints(12, 0, 20)
                .map(bits -> 1 + random.nextInt(1 << bits))
                .toArray();
        int salt = random.nextInt();
        boolean onHeap = random.nextBoolean();
        for (int i = 0; i < counts.length; i++) {
            Span message = memory(values(counts[i], salt + 1000 * i + world.rank()), onHeap);
            for (int to = 0; to < world.size(); to++) {
                if (to != world.rank()) sends.add(world.sendAsync(message, to, 0));
            }
        }
        for (int from = 0; from < world.size(); from++) {
            for (int i = 0; i < counts.length && from != world.rank(); i++) {
                Span got = memory(new int[counts[i]], onHeap);
                world.recv(got, from, 0);
                check(got.segment().mismatch(MemorySegment.ofArray(values(counts[i], salt + 1000 * i + from))) == -1);
            }
        }
        Request.awaitAll(sends);
    }

    private static void collectives(Communicator world, SplittableRandom random) {
        int size = world.size();
        int count = 1 + random.nextInt(1 << random.nextInt(19));
        int salt = random.nextInt();
        int[] sum = values(count, salt + world.rank());
        world.allReduce(Span.of(sum), Op.SUM);
        for (int i = 0; i < count; i++) check(sum[i] == size * (31 * i + salt) + size * (size - 1) / 2);

        int root = random.nextInt(size);
        int[] news = world.rank() == root ? values(count, salt) : new int[count];
        world.bcast(Span.of(news), root);
        check(Arrays.equals(news, values(count, salt)));

        int[] blocks = new int[size * count];
        world.allToAll(Span.of(values(blocks.length, salt + world.rank())), Span.of(blocks));
        for (int i = 0; i < blocks.length; i++)
            check(blocks[i] == 31 * (world.rank() * count + i % count) + salt + i / count);
        world.barrier();
    }

    private static int[] values(int count, int salt) {
        int[] values = new int[count];
        for (int i = 0; i < count; i++) values[i] = 31 * i + salt;
        return values;
    }

    private static Span memory(int[] values, boolean onHeap) {
        return onHeap
                ? Span.of(values)
                : Span.of(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_INT, values), DataType.INT);
    }

    private static Object resumptions() throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        var names = server.queryNames(new ObjectName("io.rankwire:type=Traffic,*"), null);
        return server.getAttribute(names.iterator().next(), "Resumptions");
    }

    private static void check(boolean right) {
        if (!right) throw new AssertionError("wrong data");
    }
}
