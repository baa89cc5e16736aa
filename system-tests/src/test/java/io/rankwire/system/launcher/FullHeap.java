package io.rankwire.system.launcher;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.util.concurrent.locks.LockSupport;

/** Rank 0 fills its heap. */
public final class FullHeap {
    private static Object[] hog;

    private FullHeap() {}

    public static void main(String[] args) throws InterruptedException {
        Job job = Rankwire.join();
        Communicator world = job.world();
        boolean caught = args[0].equals("caught");
        LockSupport.parkNanos(System.nanoTime() & 1); // Links both calls while there is room.
        world.barrier();
        if (world.rank() == 0 && !caught) fill();
        else if (!caught) world.barrier();
        else if (world.rank() == 0) survive(job);
        else if (world.rank() == 1) leaveAfter(2_000, job::close);
        else leaveAfter(2_500, () -> Runtime.getRuntime().halt(0));
    }

    private static void leaveAfter(long delayMs, Runnable leave) throws InterruptedException {
        Thread.sleep(delayMs);
        leave.run();
    }

    /** Both other ranks end while the heap is full. */
    private static void survive(Job job) {
        long endNs = System.nanoTime() + 5_000_000_000L;
        while (System.nanoTime() - endNs < 0) {
            try {
                fill();
            } catch (OutOfMemoryError expected) {
                LockSupport.parkNanos(200_000_000);
            }
        }
        hog = null;
        System.gc(); // Or the collector's overhead limit may refuse the next allocation, though there is room.
        for (int peer = 1; peer <= 2; peer++) {
            try {
                job.world().recv(Span.of(new int[1]), peer, 0);
            } catch (RankFailedException e) {
                System.out.println("lost " + e.ranks());
            }
        }
        job.close();
    }

    private static void fill() {
        for (int i = 0; i < 100_000_000; i++) hog = new Object[] {hog};
    }
}
