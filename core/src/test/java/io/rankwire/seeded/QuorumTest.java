package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class QuorumTest {
    private static final long SECOND_NS = 1_000_000_000;

    private final List<Integer> sizes = new ArrayList<>();

    @Test
    void theDeadDoNotCountWhereTheLauncherTooHasLostTheUnreachable() throws Exception {
        var ranks = new SeededRanks(new SplittableRandom(1), 4, 1, false);
        ranks.run((job, rank) -> {
            try (job) {
                if (rank == 0) ranks.kill(rank);
                else if (rank == 1) ranks.killUnconfirmed(rank);
                else sizes.add(job.world().shrink().size());
            }
        });
        assertThat(sizes).containsExactly(2, 2);
    }

    @Test
    void waitingForALateClosingNoteIsNoDeadlock() throws Exception {
        var ranks = new SeededRanks(new SplittableRandom(1), 3, 1, false);
        ranks.noteLagNs = 200 * SECOND_NS;
        List<Boolean> blocked = new ArrayList<>();
        ranks.run((job, rank) -> {
            try (job) {
                if (rank == 2) {
                    for (int other = 0; other < 2; other++) job.world().send(Span.of(new int[1]), other, 0);
                } else {
                    job.world().recv(Span.of(new int[1]), 2, 0);
                    sizes.add(job.world().shrink().size());
                }
            }
            if (rank != 2) return;
            ranks.sleep(10 * SECOND_NS);
            for (int other = 0; other < 2; other++)
                blocked.add(ranks.status(other).block() != null);
        });
        assertThat(blocked).as("the leader, and the rank that waits for it").containsExactly(false, true);
        assertThat(sizes).containsExactly(2, 2);
    }
}
