package io.rankwire.system.launcher;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** Rank 0 fills its heap. If it catches the error, it says so in the file that the second argument names. */
public final class FullHeap {
    private static Object[] hog;

    private FullHeap() {}

    public static void main(String[] args) throws InterruptedException, IOException {
        Job job = Rankwire.join();
        Communicator world = job.world();
        boolean caught = args[0].equals("caught");
        LockSupport.parkNanos(System.nanoTime() & 1); // Links both calls while there is room.
        world.barrier();
        if (world.rank() == 0 && !caught) fill();
        else if (!caught) world.barrier();
        else if (world.rank() == 0) survive(job, args[1]);
        else if (world.rank() == 1) leaveAfter(args[1], 0, job::close);
        else leaveAfter(args[1], 500, () -> Runtime.getRuntime().halt(0));
    }

    private static void leaveAfter(String mark, long delayMs, Runnable leave) throws InterruptedException {
        for (int i = 0; i < 9_000 && new File(mark).length() < 2; i++) Thread.sleep(10);
        Thread.sleep(delayMs);
        leave.run();
    }

    /** Both other ranks end while the heap is full. */
    private static void survive(Job job, String mark) throws IOException {
        try (var marks = new FileOutputStream(mark)) {
            marks.write(0); // Links the call.
            for (int i = 0; i < 10; i++) {
                try {
                    fill();
                } catch (OutOfMemoryError expected) {
                    marks.write(1);
                    LockSupport.parkNanos(200_000_000);
                }
            }
            hog = null;
            System.gc(); // Or the collector's overhead limit may refuse the next allocation, though there is room.
        }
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
