import io.rankwire.Communicator;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.util.Arrays;

/** Times round trips through an mpi package and through Rankwire's own API in turns, so that both meet the same noise. */
final class PingPong {
    private static final int WARM_UP_TURNS = 30;
    private static final int TURNS = 51;

    interface Side {
        void run() throws Exception;
    }

    /** The package's send and receive must move the memory of the span. */
    static void compare(String name, Span span, Side send, Side receive) throws Exception {
        Communicator world = Rankwire.join().world();
        int peer = 1 - world.rank();
        Side ownSend = () -> world.send(span, peer, 0);
        Side ownReceive = () -> world.recv(span, peer, 0);
        int trips = (int) Math.clamp((32 << 20) / span.bytes(), 1, 10_000);
        double[] own = new double[TURNS];
        double[] through = new double[TURNS];
        for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
            own[Math.max(0, turn)] = oneWayUs(peer == 1, trips, ownSend, ownReceive);
            through[Math.max(0, turn)] = oneWayUs(peer == 1, trips, send, receive);
        }
        if (world.rank() > 0) return;
        double ownUs = median(own);
        double us = median(through);
        System.out.printf(
                "%-24s %8d B %9.3f us   own API %9.3f us   ratio %.2f   %+.3f us%n",
                name, span.bytes(), us, ownUs, us / ownUs, us - ownUs);
    }

    static int[] sizes() {
        return new int[] {8, 64 << 10, 1 << 20};
    }

    private static double oneWayUs(boolean starts, int trips, Side send, Side receive) throws Exception {
        long startNs = System.nanoTime();
        for (int trip = 0; trip < trips; trip++) {
            if (starts) send.run();
            receive.run();
            if (!starts) send.run();
        }
        return (System.nanoTime() - startNs) / 2e3 / trips;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
