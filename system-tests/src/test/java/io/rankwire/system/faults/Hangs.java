package io.rankwire.system.faults;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.WaitTimeoutException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Programs that stall, in ways that can be proved hopeless and in ways that only look it. */
public final class Hangs {
    private static final Span WORD = Span.of(new int[1]);

    /** Longer than it takes to end a deadlock. */
    private static final Duration LONG = Duration.ofSeconds(9);

    private Hangs() {}

    public static void main(String[] args) throws Exception {
        if (args[0].equals("threads")) Rankwire.run(3, world -> world.recv(WORD, (world.rank() + 1) % 3, 0));
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            if (args[0].equals("no-descriptors")) noDescriptors(world);
            world.barrier();
            if (world.rank() == 0) System.out.println("ready");
            switch (args[0]) {
                case "wrong-tag" -> wrongTag(world);
                case "both-send" -> bothSend(world);
                case "skipped-barrier" -> skippedBarrier(world);
                case "late" -> late(world);
                case "rescues" -> rescues(world);

                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    /** Rank 2 is merely slow, and has no part in it. */
    private static void wrongTag(Communicator world) throws InterruptedException {
        if (world.rank() == 2) Thread.sleep(Duration.ofSeconds(90));
        if (world.rank() == 1) world.send(WORD, 0, 7);
        world.recv(WORD, 1 - world.rank(), 5);
    }

    /** Neither idle pools, nor a wait for the blocked thread, nor an ended virtual thread can help. */
    private static void bothSend(Communicator world) throws Exception {
        Thread.startVirtualThread(() -> {}).join();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(() -> IntStream.range(0, 1000).parallel().sum()).get();
        Span large = Span.of(new byte[8 << 20]);
        if (world.rank() == 0) pool.submit(() -> world.send(large, 1, 0)).get();
        else world.sendAsync(large, 0, 0).toFuture().join();
    }

    private static void skippedBarrier(Communicator world) {
        if (world.rank() == 3) world.recv(WORD, 0, 0);
        else world.barrier();
    }

    /** Rank 3 comes to the barrier when rank 0's input ends, which a thread of rank 0's tells it. */
    private static void late(Communicator world) throws Exception {
        Thread.currentThread().setName("main\u001b[2J");
        if (world.rank() == 0) {
            new Thread(() -> {
                        if (!new Scanner(System.in, StandardCharsets.UTF_8).hasNext())
                            world.send(Span.of(new int[] {1}), 3, 0);
                    })
                    .start();
        }
        if (world.rank() == 3) {
            // It looks at its array, since a loop of polls would be a wait.
            int[] go = {0};
            Request arrival = world.recvAsync(Span.of(go), 0, 0);
            while (go[0] == 0) dawdle();
            arrival.await();
        }
        world.barrier();
    }

    private static void dawdle() throws InterruptedException {
        Thread.sleep(200);
    }

    /** Each pair waits in a cycle that something else breaks. */
    private static void rescues(Communicator world) throws Exception {
        int rank = world.rank();
        int peer = rank ^ 1;
        Runnable rescue = () -> {
            LockSupport.parkNanos(LONG.toNanos());
            world.send(WORD, peer, 0);
        };
        if (rank % 2 == 1) {
            world.recv(WORD, peer, 0);
            world.send(WORD, peer, 0);
            return;
        }
        Request reply = world.recvAsync(Span.of(new int[1]), peer, 0);
        switch (rank) {
            case 0 -> Thread.ofPlatform().daemon().start(rescue);
            case 2 -> Thread.startVirtualThread(rescue);
            case 4 ->
                CompletableFuture.delayedExecutor(LONG.toSeconds(), TimeUnit.SECONDS)
                        .execute(() -> world.send(WORD, peer, 0));
            default -> {
                try {
                    reply.await(LONG);
                } catch (WaitTimeoutException e) {
                    world.send(WORD, peer, 0);
                }
            }
        }
        reply.await();
        System.out.println("rescued");
    }

    /** Rank 0 has no descriptor left by the time that rank 2 first dials it. */
    private static void noDescriptors(Communicator world) throws IOException {
        List<FileInputStream> hoard = new ArrayList<>();
        if (world.rank() == 0) {
            world.recv(WORD, 1, 0);
            try {
                while (hoard.size() < 100_000) hoard.add(new FileInputStream("/dev/null"));
            } catch (FileNotFoundException exhausted) {
                world.send(WORD, 1, 0);
                world.recv(WORD, 2, 0);
            }
        } else if (world.rank() == 1) {
            world.sendRecv(WORD, 0, Span.of(new int[1]), 0, 0);
            world.send(WORD, 2, 0);
        } else {
            world.recv(WORD, 1, 0);
            world.sendSync(WORD, 0, 0);
        }
        for (FileInputStream file : hoard) file.close();
    }
}
