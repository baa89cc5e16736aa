package io.rankwire.bench.compare;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.time.Duration;
import java.util.Arrays;

/** How long a job takes from a kill until a collective has succeeded again. Run it with {@code --on-failure replace}, on one host. */
public final class Repair {
    private static final int KILLS = 9;

    private Repair() {}

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            Communicator comm = job.world();
            // The number of kills so far, the time of the latest, and how long each took to mend.
            long[] state = new long[2 + KILLS];
            for (boolean repaired = job.joinedLate(); ; repaired = true) {
                if (repaired) {
                    comm.allReduce(Span.of(state), Op.MAX);
                    state[1 + (int) state[0]] = comm.allReduce(System.currentTimeMillis() - state[1], Op.MAX);
                }
                if (state[0] == KILLS) break;
                int victim = (int) state[0]++ % comm.size();
                state[1] = comm.bcast(System.currentTimeMillis(), victim);
                comm.agree(true);
                if (comm.rank() == victim) Runtime.getRuntime().halt(9);
                comm = comm.repair(Duration.ofMinutes(1));
            }
            long[] times = Arrays.stream(state, 2, state.length).sorted().toArray();
            if (comm.rank() == 0)
                System.out.println("from a kill to the next collective: median " + times[KILLS / 2] + " ms, longest "
                        + times[KILLS - 1] + " ms");
        }
    }
}
