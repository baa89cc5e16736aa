package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.job.RankJob;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class QuorumTest {
    @Test
    void theDeadDoNotCountWhereTheLauncherTooHasLostTheUnreachable() throws Exception {
        var ranks = new SeededRanks(new SplittableRandom(1), 4, 1, false);
        List<RankJob> jobs = ranks.join();
        List<Integer> sizes = new ArrayList<>();
        for (int rank = 0; rank < jobs.size(); rank++) {
            RankJob job = jobs.get(rank);
            int self = rank;
            ranks.clock.spawn("rank-" + rank, rank, () -> {
                try (job) {
                    if (self == 0) ranks.kill(self);
                    else if (self == 1) ranks.killUnconfirmed(self);
                    else sizes.add(job.world().shrink().size());
                }
            });
        }
        assertThat(ranks.clock.run()).isTrue();
        ranks.network.close();
        assertThat(sizes).containsExactly(2, 2);
    }
}
