package io.rankwire.system.safety;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.RankwireException;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.WaitTimeoutException;
import io.rankwire.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.concurrent.locks.LockSupport;

/** Programs with a mistake or an accident in them. The first argument names one. */
public final class Mishaps {
    private static final Span WORD = Span.of(new int[1]);
    private static final int LONG_BYTES = 100_000;

    @SuppressWarnings("UnusedVariable") // It keeps the heap full.
    private static Object[] hoard;

    private Mishaps() {}

    public static void main(String[] args) throws Exception {
        if (args[0].equals("unclosed")) {
            sendAndStop(Rankwire.join().world(), args[1]);
            return;
        }
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            switch (args[0]) {
                case "closed-arenas" -> closedArenas(world);
                case "wrong-type" -> wrongType(world);
                case "window-throw" -> windowThrow(world, args[1]);
                case "full-heap" -> fullHeap(world);
                case "recursion" -> recursion(world);
                case "flood" -> flood(world);
                case "allocations" -> allocations(world);
                case "poll-closed" -> pollClosed(world);
                case "polls" -> polls(world);
                case "timer" -> timer(world);
                case "alone" -> world.recv(WORD, Communicator.ANY_SOURCE, 0);
                case "closed" -> sendAndStop(world, args[1]);
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    /** The C library hands the freed block out again at once, so a late read or write would show in it. */
    private static void closedArenas(Communicator world) {
        if (world.rank() == 1) {
            Span data = world.job().allocate(DataType.BYTE, LONG_BYTES);
            world.barrier();
            report(() -> world.recv(data, 0, 0));
            Request late = world.sendAsync(data, 0, 1);
            LockSupport.parkNanos(200_000_000);
            late.await();
            world.barrier();
            return;
        }
        Request receive;
        try (Arena arena = Arena.ofShared()) {
            world.sendAsync(Span.of(arena.allocate(LONG_BYTES).fill((byte) 1), DataType.BYTE), 1, 0);
            receive = world.recvAsync(Span.of(arena.allocate(LONG_BYTES), DataType.BYTE), 1, 1);
        }
        List<MemorySegment> reused = List.of(nines(), nines());
        world.barrier();
        report(receive::await);
        world.barrier();
        System.out.println("untouched: " + reused.stream().allMatch(memory -> memory.mismatch(nines()) < 0));
    }

    private static MemorySegment nines() {
        return Arena.global().allocate(LONG_BYTES).fill((byte) 9);
    }

    private static void wrongType(Communicator world) {
        for (int count : new int[] {1, 1 << 20}) {
            if (world.rank() == 0) world.send(Span.of(new long[count]), 1, 0);
            else report(() -> world.recv(Span.of(new double[count]), 0, 0));
        }
    }

    private static void windowThrow(Communicator world, String where) {
        var _ = new Timer(true);
        try (Window window = Window.allocate(world, DataType.LONG, 1)) {
            if (world.rank() == 1) throw new IllegalStateException("the real cause");
            if (where.equals("fence")) window.fence();
            else if (world.rank() == 0) world.recv(WORD, Communicator.ANY_SOURCE, 0);
        }
    }

    /** Rank 0's heap is full while rank 1 sends to it and rank 2 closes its job. */
    private static void fullHeap(Communicator world) throws InterruptedException {
        int[] number = new int[1];
        Span span = Span.of(number);
        world.barrier();
        if (world.rank() == 2) Thread.sleep(1500);
        if (world.rank() == 1) {
            for (number[0] = 0; number[0] < 200; number[0]++) {
                world.send(span, 0, 0);
                Thread.sleep(20);
            }
        }
        if (world.rank() != 0) return;
        fillHeap(System.nanoTime() + 3_000_000_000L);
        for (int i = 0; i < 200; i++) {
            world.recv(span, 1, 0);
            if (number[0] != i) throw new AssertionError("message " + number[0] + " came in place of " + i);
        }
        report(() -> world.recv(span, 2, 0));
    }

    private static void fillHeap(long untilNs) {
        try {
            for (int i = 0; i < 100_000_000; i++) hoard = new Object[] {hoard, new long[8]};
        } catch (OutOfMemoryError expected) {
            while (System.nanoTime() < untilNs) Thread.onSpinWait();
        }
        hoard = null;
    }

    private static void recursion(Communicator world) {
        world.barrier();
        if (world.rank() == 0) search(world);
        world.barrier();
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void search(Communicator world) {
        world.tryProbe(Communicator.ANY_SOURCE, 0);
        search(world);
    }

    /** The message that was sent last is received first. */
    private static void flood(Communicator world) {
        int messages = 400_000;
        if (world.rank() == 0) {
            List<Request> sends = new ArrayList<>();
            for (int i = 0; i < messages; i++) sends.add(world.sendAsync(Span.of(new int[] {i}), 1, i % 3));
            world.send(WORD, 1, 3);
            Request.awaitAll(sends);
            return;
        }
        world.recv(WORD, 0, 3);
        int[] number = new int[1];
        for (int i = 0; i < messages; i++) {
            world.recv(Span.of(number), 0, Communicator.ANY_TAG);
            if (number[0] != i) throw new AssertionError("message " + number[0] + " came in place of " + i);
        }
        System.out.println("all came in order");
    }

    private static void allocations(Communicator world) throws IOException {
        for (int i = 0; i < 40; i++) {
            try (Window window = Window.allocate(world, DataType.BYTE, 16 << 20)) {
                window.local().segment().fill((byte) 1);
                window.fence();
            }
        }
        for (int i = 0; i < 40; i++) world.bcast(world.job().allocate(DataType.BYTE, 16 << 20), 0);
        Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> System.out.println(line.replaceAll("\\D", "")));
        world.job().allocate(DataType.BYTE, 2 * Runtime.getRuntime().maxMemory());
    }

    private static void pollClosed(Communicator world) {
        if (world.rank() > 0) return;
        report(() -> {
            for (int i = 0;
                    i < 60_000 && world.tryProbe(Communicator.ANY_SOURCE, 0).isEmpty();
                    i++) nap();
        });
    }

    /** Three loops that get nowhere, until rank 0's input ends. */
    private static void polls(Communicator world) throws IOException {
        Request start = world.rank() == 0 ? null : world.recvAsync(Span.of(new int[1]), 0, 0);
        switch (world.rank()) {
            case 0 -> {
                System.in.readAllBytes();
                for (int rank = 1; rank < 4; rank++) world.send(WORD, rank, 0);
                world.send(WORD, 3, 1);
            }
            case 1 -> {
                for (int i = 0; i < 90_000 && !start.isDone(); i++) nap();
            }
            case 2 -> {
                for (int i = 0; i < 900 && !finishesSoon(start); i++) nap();
            }
            default -> {
                for (int i = 0; i < 90_000 && world.tryProbe(0, 1).isEmpty(); i++) nap();
            }
        }
    }

    private static boolean finishesSoon(Request request) {
        try {
            request.await(Duration.ofMillis(100));
            return true;
        } catch (WaitTimeoutException e) {
            return false;
        }
    }

    private static void timer(Communicator world) {
        var _ = new Timer("housekeeper", true);
        world.recv(WORD, 1 - world.rank(), 0);
    }

    /** Rank 0's sends finish, once its input has a line, while the test has stopped rank 1. */
    private static void sendAndStop(Communicator world, String count) throws IOException {
        Span data = Span.of(new byte[60_000]);
        world.sendRecv(WORD, 1 - world.rank(), Span.of(new int[1]), 1 - world.rank(), 0);
        if (world.rank() == 1) {
            System.out.println("receiver " + ProcessHandle.current().pid());
            for (int i = 0; i < Integer.parseInt(count); i++) world.recv(data, 0, 0);
            System.out.println("received all");
            return;
        }
        var _ = System.in.read();
        world.send(data, 1, 0); // The first finishes without the receiver, however long that takes.
        int finished = 1;
        while (finished < Integer.parseInt(count) && finishesSoon(world.sendAsync(data, 1, 0))) finished++;
        System.out.println("finished " + finished);
    }

    private static void nap() {
        LockSupport.parkNanos(1_000_000);
    }

    private static void report(Runnable call) {
        try {
            call.run();
            System.out.println("returned");
        } catch (RankwireException e) {
            System.out.println(e.getMessage());
        }
    }
}
