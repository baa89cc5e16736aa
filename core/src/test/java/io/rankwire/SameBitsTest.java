package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.job.HostedJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which communicator gets a control block or the ring is a matter of timing, so no result may show it. */
@Timeout(120)
class SameBitsTest {
    /** More than a rank has control blocks. */
    private static final int COMMUNICATORS = 32;

    @ParameterizedTest
    @ValueSource(ints = {3, 5, 6, 7})
    void aCommunicatorWithoutAControlBlockGivesTheSameBits(int ranks) {
        Jobs.SHARED_MEMORY.run(ranks, world -> {
            Communicator late = pastTheControlBlocks(world);
            for (Op op : List.of(Op.SUM, Op.AVERAGE)) {
                for (int share : new int[] {1, 700, 60_000}) {
                    float[] mine = noise(world, share * ranks);
                    assertThat(reductions(late, mine, op)).isEqualTo(reductions(world, mine, op));
                }
            }
        });
    }

    @Test
    void forcingSharedMemoryNeedsNoControlBlock() {
        Jobs.SHARED_MEMORY.run(
                3,
                Map.of("RANKWIRE_ALGORITHM", "allreduce=shared-memory"),
                world -> assertThat(pastTheControlBlocks(world).allReduce(world.rank(), Op.SUM))
                        .isEqualTo(3));
    }

    @Test
    void aCallThatFindsTheRingTakenGivesTheSameBits() {
        Jobs.SHARED_MEMORY.run(5, world -> {
            Communicator other = world.dup();
            float[] mine = noise(world, 300_000);
            for (Op op : List.of(Op.SUM, Op.AVERAGE)) {
                float[] alone = mine.clone();
                world.allReduce(Span.of(alone), op);
                float[][] racing = {mine.clone(), mine.clone()};
                // Ranks start the two in opposite orders, so that each call finds some rank's ring held by the other.
                List<Request> requests = new ArrayList<>();
                for (int i : new int[] {world.rank() % 2, 1 - world.rank() % 2})
                    requests.add((i == 0 ? world : other).allReduceAsync(Span.of(racing[i]), op));
                Request.awaitAll(requests);
                assertThat(racing).isDeepEqualTo(new float[][] {alone, alone});
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"leaders", "hierarchical"})
    void norDoesAHierarchyShowWhetherItHadControlBlocks(String algorithm) {
        HostedJob.run(11, 6, Map.of("RANKWIRE_ALGORITHM", "allreduce=" + algorithm), world -> {
            Communicator late = pastTheControlBlocks(world);
            for (Op op : List.of(Op.SUM, Op.AVERAGE)) {
                for (int share : new int[] {1, 700, 20_000}) {
                    float[] mine = noise(world, share * world.size());
                    assertThat(reductions(late, mine, op)).isEqualTo(reductions(world, mine, op));
                }
            }
        });
    }

    private static Communicator pastTheControlBlocks(Communicator world) {
        for (int i = 1; i < COMMUNICATORS; i++) world.dup();
        return world.dup();
    }

    private static float[][] reductions(Communicator comm, float[] mine, Op op) {
        float[][] results = {new float[mine.length], new float[mine.length / comm.size()]};
        comm.allReduce(Span.of(mine), Span.of(results[0]), op);
        comm.reduceScatter(Span.of(mine), Span.of(results[1]), op);
        return results;
    }

    private static float[] noise(Communicator comm, int count) {
        var random = new Random(comm.rank());
        float[] values = new float[count];
        for (int i = 0; i < count; i++) values[i] = (float) random.nextGaussian();
        return values;
    }
}
