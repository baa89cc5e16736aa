package io.rankwire.system.network;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.Span;

/**
 * Rank 0 is on one host, and ranks 1 to 3 on another, which is cut off for a while. Meanwhile the lane to rank 1 has a
 * message in flight, the lane to rank 2 is idle, and the lane to rank 3 is first dialled.
 */
public final class Outage {
    private Outage() {}

    /** The argument is a script for rank 1, which cuts its host off and mends it. */
    public static void main(String[] arguments) throws Exception {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            if (world.rank() == 0) lead(world);
            else follow(world, arguments[0]);
            System.out.println("right");
        }
    }

    private static void lead(Communicator world) throws InterruptedException {
        for (int peer = 2; peer >= 1; peer--) {
            world.send(Span.of(new int[] {1}), peer, 0);
            expect(world, peer, 1);
        }
        Thread.sleep(5_500);
        world.send(Span.of(new int[] {2}), 1, 0);
        world.send(Span.of(new int[] {2}), 3, 0);
        expect(world, 1, 2);
        expect(world, 3, 2);
        world.send(Span.of(new int[] {2}), 2, 0);
        expect(world, 2, 2);
    }

    private static void follow(Communicator world, String outage) throws Exception {
        if (world.rank() != 3) echo(world, 1);
        if (world.rank() == 1) {
            Thread.sleep(5_000); // So the lanes have been silent for a while, and a keep-alive is due.
            Process script = new ProcessBuilder("sh", "-ec", outage).inheritIO().start();
            Thread.sleep(500);
            System.out.println("cut");
            if (script.waitFor() != 0) throw new AssertionError("no outage");
        }
        echo(world, 2);
    }

    private static void echo(Communicator world, int value) {
        expect(world, 0, value);
        world.send(Span.of(new int[] {value}), 0, 0);
    }

    private static void expect(Communicator world, int peer, int expected) {
        int[] value = {0};
        world.recv(Span.of(value), peer, 0);
        if (value[0] != expected) throw new AssertionError("wrong result");
    }
}
