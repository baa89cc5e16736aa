package io.rankwire.system.hosting;

import io.rankwire.Communicator;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Uses the parts of the JDK that keep state for the whole process. */
public final class Habits {
    private Habits() {}

    public static void main(String[] args) throws InterruptedException, IOException {
        Communicator world = Rankwire.join().world();
        int rank = world.rank();
        switch (args[0]) {
            case "readln" -> {
                for (int reader : new int[] {0, 1, 0}) {
                    if (rank == reader) IO.println(rank + " read " + IO.readln());
                    world.barrier();
                }
            }
            case "handler" -> {
                if (rank == 0)
                    Thread.setDefaultUncaughtExceptionHandler((_, e) -> IO.println("0 took " + e.getMessage()));
                world.barrier();
                Thread thread = Thread.ofPlatform().start(() -> {
                    throw new IllegalStateException("thread of " + rank);
                });
                thread.join();
                world.barrier();
                if (rank == 1) throw new IllegalStateException("main of 1");
                new CountDownLatch(1).await();
            }
            case "halt-in-hook" ->
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    IO.println("hook of " + rank);
                    Runtime.getRuntime().halt(0);
                }));
            case "exit-in-pool" -> {
                world.job().close();
                var ran = new CountDownLatch(1);
                if (rank == 0) ForkJoinPool.commonPool().execute(() -> System.exit(0));
                else CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(ran::countDown);
                ran.await();
                IO.println("the pool ran for " + rank);
            }
            case "exit-beside-main" -> {
                if (rank == 0) {
                    world.recv(Span.of(new int[1]), 1, 0);
                    Thread.ofPlatform().start(() -> {
                        LockSupport.parkNanos(100_000_000);
                        System.exit(0);
                    });
                }
                try {
                    if (rank == 1) world.send(Span.of(new int[1]), 0, 0);
                    world.recv(Span.of(new int[1]), rank == 0 ? Communicator.ANY_SOURCE : 0, 0);
                } catch (RankFailedException lost) {
                    IO.println(rank + " lost " + lost.ranks());
                }
            }
            case "wait-in-pool" -> {
                // The pool has one thread, which each receive takes before any send is queued.
                var received = CompletableFuture.supplyAsync(() -> {
                    int[] value = new int[1];
                    world.recv(Span.of(value), 1 - rank, 0);
                    return value[0];
                });
                Thread.sleep(300);
                ForkJoinPool.commonPool().execute(() -> world.send(Span.of(new int[] {rank}), 1 - rank, 0));
                awaitWithoutHelping(received);
                IO.println(rank + " got " + received.join());
            }
            case "loader-in-pool" -> {
                for (int turn = 0; turn < 4; turn++) {
                    if (turn % 2 == rank) {
                        var own = CompletableFuture.supplyAsync(Habits::borrowsOwnLoader);
                        awaitWithoutHelping(own);
                        IO.println(own.join());
                    }
                    world.barrier();
                }
            }
            case "parent" -> {
                String java = ProcessHandle.current().info().command().orElseThrow();
                String classPath = System.getProperty("java.class.path");
                new ProcessBuilder(java, "-cp", classPath, Habits.class.getName(), "child")
                        .inheritIO()
                        .start()
                        .waitFor();
            }
            case "child" -> IO.println("a job of " + world.size());
            default -> throw new IllegalArgumentException(args[0]);
        }
        world.job().close();
    }

    /** {@code join} may run queued tasks on the caller's thread. */
    private static void awaitWithoutHelping(CompletableFuture<?> future) throws InterruptedException {
        var done = new CountDownLatch(1);
        var _ = future.whenComplete((_, _) -> done.countDown());
        done.await();
    }

    /** As libraries do that switch the context class loader for a while. */
    private static boolean borrowsOwnLoader() {
        ClassLoader found = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
        boolean switched = Thread.currentThread().getContextClassLoader().equals(ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(found);
        return switched && found.equals(Habits.class.getClassLoader());
    }
}
