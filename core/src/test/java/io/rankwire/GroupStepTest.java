package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.job.HostedJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Group steps in running jobs: within the hosts of a cluster, on a large host, and with the ring held by others. */
@Timeout(120)
class GroupStepTest {
    @ParameterizedTest
    @ValueSource(ints = {8, 24_000, 4 << 20})
    void anAllReduceOnAClusterSendsNoMessageWithinAHost(int bytes) {
        HostedJob.run(
                8, 4, Map.of("RANKWIRE_ALGORITHM", "allreduce=" + (bytes == 8 ? "leaders" : "hierarchical")), world -> {
                    int[] data = new int[bytes / Integer.BYTES];
                    Arrays.setAll(data, i -> i + world.rank());
                    world.allReduce(Span.of(data), Op.SUM);
                    assertThat(data)
                            .isEqualTo(IntStream.range(0, data.length)
                                    .map(i -> 8 * i + 28)
                                    .toArray());
                    assertThat(world.job().traffic())
                            .noneMatch(peer -> peer.peer() / 4 == world.rank() / 4 && peer.messagesSent() > 0);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"33:33", "70:70", "72:36"})
    void everyCollectiveOnLargeHosts(String shape) {
        int size = Integer.parseInt(shape.substring(0, 2));
        int perHost = Integer.parseInt(shape.substring(3));
        String name = size == perHost ? "shared-memory" : "hierarchical";
        String forced = "bcast=%1$s,reduce=%1$s,allreduce=%1$s,allgather=%1$s,reducescatter=%1$s".formatted(name);
        var random = new Random(size);
        List<Trial> trials = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            for (int i = 0; i < 2; i++) trials.add(new Trial(collective, size, random.nextLong(), ReferenceOp.ALL));
        }
        HostedJob.run(size, perHost, Map.of("RANKWIRE_ALGORITHM", forced), world -> {
            for (Trial trial : trials) trial.run(world);
        });
    }

    @Test
    void aHostOf512TakesGroupStepsAlone() {
        Jobs.THREADS.run(512, Map.of("RANKWIRE_ALGORITHM", "allreduce=shared-memory,barrier=shared-memory"), world -> {
            for (int count : new int[] {1, 20_000}) {
                int[] data = new int[count];
                Arrays.fill(data, world.rank());
                world.allReduce(Span.of(data), Op.SUM);
                assertThat(Arrays.stream(data).distinct()).containsExactly(511 * 512 / 2);
            }
            world.barrier();
            assertThat(world.job().traffic()).noneMatch(peer -> peer.messagesSent() > 0);
        });
    }

    /** Rank 0 fills its whole ring with chunks that rank 1 reads only after the allReduce. */
    @Test
    void aCallGoesOnWhileOtherCommunicatorsHoldTheRing() {
        Jobs.THREADS.run(2, world -> {
            List<Communicator> others =
                    IntStream.range(0, 8).mapToObj(_ -> world.dup()).toList();
            int[][] sent = new int[others.size()][1 << 18];
            List<Request> requests = new ArrayList<>();
            for (int i = 0; i < sent.length && world.rank() == 0; i++) {
                Arrays.fill(sent[i], i + 1);
                requests.add(others.get(i).bcastAsync(Span.of(sent[i]), 0));
            }
            int[] data = new int[1 << 18];
            Arrays.setAll(data, i -> i + world.rank());
            world.allReduce(Span.of(data), Op.SUM);
            assertThat(data)
                    .isEqualTo(
                            IntStream.range(0, data.length).map(i -> 2 * i + 1).toArray());
            for (int i = sent.length - 1; i >= 0 && world.rank() == 1; i--)
                others.get(i).bcast(Span.of(sent[i]), 0);
            Request.awaitAll(requests);
            for (int i = 0; i < sent.length; i++)
                assertThat(Arrays.stream(sent[i]).distinct()).containsExactly(i + 1);
            assertThat(world.job().traffic()).noneMatch(peer -> peer.messagesSent() > 0);
        });
    }
}
