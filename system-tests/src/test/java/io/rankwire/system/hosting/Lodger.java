package io.rankwire.system.hosting;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Does what a program may expect of a process of its own. */
public final class Lodger {
    private static int counter;

    private final Communicator world;
    private final int rank;

    private Lodger(Communicator world) {
        this.world = world;
        this.rank = world.rank();
    }

    public static void main(String[] args) throws Exception {
        Job job = Rankwire.join();
        new Lodger(job.world()).run(args);
        job.close();
    }

    private void run(String[] args) throws Exception {
        switch (args[0]) {
            case "identity" -> identity();
            case "streams" -> streams();
            case "exit" -> exit();
            case "outlive" -> outlive();
            case "strays" -> {
                Thread.ofVirtual().start(() -> saveLater("virtual")).join();
                CompletableFuture.runAsync(() -> saveLater("pool")).get();
            }
            case "chatty" -> {
                world.barrier();
                if (rank == 1) {
                    Thread.sleep(500);
                    System.exit(0);
                }
                for (int line = 0; line < 200; line++) System.out.println("x".repeat(100_000));
            }
            case "operator" ->
                world.allReduce(1, Op.ofInts((left, right) -> {
                    System.exit(5);
                    return left;
                }));
            case "halt" -> {
                world.barrier();
                if (rank == 1) haltTheJvm(0);
                while (true) LockSupport.park();
            }
            case "late-failure", "abort" -> failBesideAHook(args[0].equals("abort"));
            case "overflow" -> {
                try {
                    if (rank == 0) printDeeper();
                } catch (StackOverflowError expected) {
                    System.out.println();
                }
                world.barrier();
                System.out.println("after " + rank);
                world.barrier();
                if (rank == 1) System.exit(5);
            }
            case "throw" -> {
                if (rank == 2) throw new IllegalStateException("first cause");
                world.barrier();
            }
            case "crash" -> {
                world.barrier();
                if (rank == 1) haltTheJvm(9);
                survive();
            }
            case "deadlock" -> world.recv(Span.of(new int[1]), 1 - rank, 5);
            case "wait" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook of " + rank)));
                System.out.println("ready");
                while (true) LockSupport.park();
            }
            case "cpus" -> System.out.println(rank + " " + allowedCpus());
            case "native" -> System.load(args[1]);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private void identity() throws Exception {
        counter += rank + 1;
        int pid = (int) ProcessHandle.current().pid();
        int neighbours;
        try (Communicator process = world.split(pid, 0)) {
            neighbours = process.size();
        }
        String input = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
        System.out.printf(
                "%s of %s", System.getenv("RANKWIRE_RANK"), System.getenv().get("RANKWIRE_SIZE"));
        world.barrier();
        System.out.println(", counter " + counter + ", " + neighbours + " in the JVM, input '" + input + "'");
        Thread.ofVirtual().start(() -> System.err.println("thread of " + rank)).join();
        CompletableFuture.runAsync(() ->
                        System.err.println("pool of " + Rankwire.join().world().rank()))
                .get();
    }

    /** Only rank 0 keeps its output, and passes it through a stream of its own. */
    private void streams() {
        PrintStream original = System.out;
        Elsewhere.KEPT.flush();
        var kept = new ByteArrayOutputStream();
        System.setOut(
                rank != 0
                        ? new PrintStream(kept, true, StandardCharsets.UTF_8)
                        : new PrintStream(original) {
                            @Override
                            public void println(String line) {
                                original.println("(" + line + ")");
                            }
                        });
        world.barrier();
        Elsewhere.print("from " + rank);
        Elsewhere.KEPT.println(rank + " past its stream");
        System.setOut(original);
        Elsewhere.print(rank + " kept " + kept.toString(StandardCharsets.UTF_8).strip());
    }

    /** A class that sets no stream. */
    private static final class Elsewhere {
        static final PrintStream KEPT = System.out;

        static void print(String line) {
            System.out.println(line);
        }
    }

    /** Ranks 1 to 4 exit in four ways with a receive pending, and rank 0 goes on. */
    private void exit() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook of " + rank)));
        world.barrier();
        if (rank == 0) {
            survive();
            return;
        }
        var _ = world.recvAsync(Span.of(new byte[1 << 20]), 0, 1);
        IntConsumer byReference = System::exit;
        try {
            if (rank == 1) System.exit(0);
            if (rank == 2) Runtime.getRuntime().exit(7);
            if (rank == 4) Runtime.getRuntime().halt(0);
            byReference.accept(0);
        } finally {
            System.out.println("unwound");
        }
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void printDeeper() {
        System.out.write('.');
        printDeeper();
    }

    private static void haltTheJvm(int status) throws ReflectiveOperationException {
        Runtime.class.getMethod("halt", int.class).invoke(Runtime.getRuntime(), status);
    }

    private void saveLater(String starter) {
        Thread.ofPlatform().daemon(false).start(() -> {
            LockSupport.parkNanos(300_000_000);
            System.out.println(rank + " saved from " + starter);
        });
    }

    /** Rank 0 has a slow hook, which has begun or not when rank 1 ends the job. */
    private void failBesideAHook(boolean abort) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            LockSupport.parkNanos(rank == 0 ? 1_000_000_000 : 1);
            System.out.println("hook of " + rank);
        }));
        world.barrier();
        if (rank == 0 && !abort) return;
        if (rank == 0) Thread.sleep(60_000);
        Thread.sleep(200);
        if (abort) world.abort(6, "enough");
        throw new IllegalStateException("late");
    }

    private void survive() {
        for (int peer = 1; peer < world.size(); peer++) {
            try {
                world.recv(Span.of(new int[1]), peer, 2);
            } catch (RankFailedException e) {
                System.out.println(rank + " lost " + e.ranks());
                if (rank > 0) return;
            }
        }
    }

    /** A thread that is no daemon keeps its rank alive after main has returned. */
    private void outlive() {
        Thread main = Thread.currentThread();
        int sum = world.allReduce(1, Op.SUM);
        new Thread(() -> {
                    try {
                        main.join();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                    LockSupport.parkNanos(200_000_000);
                    System.out.println("after main " + sum);
                })
                .start();
    }

    private static String allowedCpus() throws IOException {
        return Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
                .filter(line -> line.startsWith("Cpus_allowed_list:"))
                .findFirst()
                .orElseThrow()
                .replaceAll(".*\\s", "");
    }
}
