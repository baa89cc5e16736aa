package io.rankwire.system.network;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The programs that show what a rank exposes to the network. */
public final class Exposed {
    static final String PAYLOAD = "attack at dawn";

    private Exposed() {}

    public static void main(String[] arguments) throws Exception {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            // Eager, and then by rendezvous.
            for (int copies : new int[] {1, 40_000}) {
                byte[] expected = PAYLOAD.repeat(copies).getBytes(StandardCharsets.US_ASCII);
                byte[] data = world.rank() == 0 ? expected : new byte[expected.length];
                world.bcast(Span.of(data), 0);
                if (!Arrays.equals(data, expected)) throw new AssertionError("wrong result");
            }
            if (world.rank() == 0 && arguments.length > 0) {
                new ProcessBuilder("sh", "-c", arguments[0]).inheritIO().start().waitFor();
            }
            world.barrier();
        }
    }
}
