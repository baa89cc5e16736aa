package io.rankwire;

import static io.rankwire.Communicator.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.job.HostedJob;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GroupTest {
    @Test
    void setOperationsKeepTheFirstGroupsOrder() {
        Rankwire.run(5, world -> {
            Group all = world.group();
            Group some = all.select(3, 0, 2);
            Group odd = all.without(0, 2, 4);
            assertThat(some.union(odd)).isEqualTo(all.select(3, 0, 2, 1));
            assertThat(some.intersection(odd)).isEqualTo(all.select(3));
            assertThat(some.difference(odd)).isEqualTo(all.select(0, 2)).isNotEqualTo(all.select(2, 0));
            assertThat(List.of(some.translate(0, odd), some.translate(1, odd))).containsExactly(1, NO_RANK);
            assertThat(some.rank()).isEqualTo(List.of(1, NO_RANK, 2, 0, NO_RANK).get(world.rank()));
            assertThatIllegalArgumentException().isThrownBy(() -> all.select(1, 1));
            assertThatIllegalArgumentException().isThrownBy(() -> some.without(3));
        });
    }

    @ParameterizedTest
    @EnumSource
    void onlyItsRanksMakeASubset(Jobs jobs) {
        jobs.run(4, world -> {
            for (Group group : List.of(
                    world.group().select(3, 1),
                    world.group().select(1, 2, 0),
                    world.group().select(3, 1))) {
                if (group.rank() == NO_RANK) {
                    assertThatIllegalArgumentException().isThrownBy(() -> world.subset(group));
                    continue;
                }
                try (Communicator part = world.subset(group)) {
                    assertThat(part.group()).isEqualTo(group);
                    assertThat(part.bcast(world.rank(), 0)).isEqualTo(group.translate(0, world.group()));
                }
            }
        });
    }

    @Test
    void aSubsetWithALostRankFails() {
        Rankwire.run(3, world -> {
            if (world.rank() == 0) return;
            assertThatThrownBy(() -> world.subset(world.group()))
                    .isInstanceOfSatisfying(
                            RankFailedException.class,
                            e -> assertThat(e.ranks()).containsExactly(0));
        });
    }

    @Test
    void splitByHostGivesEachHostsRanks() {
        HostedJob.run(5, 2, Map.of(), world -> {
            Communicator host = world.splitByHost();
            assertThat(host.rank()).isEqualTo(world.job().localRank());
            assertThat(host.allReduce(world.rank(), Op.SUM))
                    .isEqualTo(List.of(1, 5, 4).get(world.rank() / 2));
        });
    }

    @Test
    void aBridgeNamesTheOtherSidesRanks() {
        Rankwire.run(6, world -> {
            Group left = world.group().select(4, 1);
            Group right = world.group().select(2, 5, 0);
            if (world.rank() == 3) return;
            boolean isLeft = left.rank() != NO_RANK;
            try (Bridge bridge = isLeft ? world.bridge(left, right) : world.bridge(right, left)) {
                Group remote = bridge.remote();
                assertThat(bridge.local().group()).isEqualTo(isLeft ? left : right);
                for (int rank = 0; rank < remote.size(); rank++)
                    bridge.send(Span.of(new int[] {world.rank()}), rank, 0);
                for (int message = 0; message < remote.size(); message++) {
                    int[] sender = new int[1];
                    int source = bridge.recv(Span.of(sender), Communicator.ANY_SOURCE, 0)
                            .source();
                    assertThat(remote.translate(source, world.group())).isEqualTo(sender[0]);
                }
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> bridge.send(Span.of(new int[1]), remote.size(), 0));
                assertThat(bridge.merge(!isLeft).group()).isEqualTo(left.union(right));
                assertThat(bridge.merge(isLeft).group()).isEqualTo(right.union(left));
            }
        });
    }
}
