package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Communicator;
import io.rankwire.RankFailedException;
import io.rankwire.Span;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs too large for one rank to tell all others.  The news from rank 0 takes several hops to {@link #FAR}. */
class LargeRecoveryTest {
    private static final int SIZE = 100;
    private static final int FAR = 47;
    private static final long SECOND_NS = 1_000_000_000;

    private SimulatedCluster cluster;

    @BeforeEach
    void makeCluster() throws Exception {
        cluster = new SimulatedCluster(SIZE, 10, (_, _) -> {});
    }

    @Test
    void aRevocationPassesThroughRanksThatHaveClosedTheCommunicator() throws Exception {
        cluster.join();
        cluster.run(world -> {
            try (Communicator copy = world.dup()) {
                revokeAtFirstAndAwaitAtFar(copy);
            }
            world.barrier();
        });
    }

    @Test
    void aRevocationPassesByRanksThatHaveClosedTheirJob() throws Exception {
        cluster.join();
        cluster.run(world -> {
            revokeAtFirstAndAwaitAtFar(world);

            if (world.rank() == 0) cluster.sleepUntil(0, 3 * SECOND_NS);
        });
    }

    private void revokeAtFirstAndAwaitAtFar(Communicator comm) {
        if (comm.rank() == 0) {
            cluster.sleepUntil(0, SECOND_NS);
            comm.revoke();
        } else if (comm.rank() == FAR) {
            assertThatThrownBy(() -> comm.recv(Span.of(new int[1]), 0, 0))
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageContaining("revoked");
        }
    }

    /** Rank 0 is the root, 40 and 60 pass messages on between hosts, and 44 within one. */
    @ParameterizedTest
    @ValueSource(ints = {0, 40, 44, 60})
    void anAgreementSurvivesAMemberOfItsTreeThatDiesWhileOthersWait(int victim) throws Exception {
        cluster.join();
        cluster.run(world -> {
            if (world.rank() == victim) {
                cluster.sleepUntil(victim, SECOND_NS);
                cluster.kill(victim);
                return;
            }
            if (world.rank() == FAR) cluster.sleepUntil(FAR, 2 * SECOND_NS);
            try (Communicator survivors = world.shrink()) {
                assertThat(survivors.size()).isEqualTo(SIZE - 1);
                assertThat(survivors.agree(world.rank() != FAR)).isFalse();
                assertThat(survivors.agree(true)).isTrue();
            }
        });
    }
}
