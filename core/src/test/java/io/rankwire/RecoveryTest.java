package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the seeded runs leave out: messages, interrupts, and letters longer than a notice. */
class RecoveryTest {
    @ParameterizedTest
    @EnumSource
    void revokingEndsWaitsOnSurvivors(Jobs jobs) {
        jobs.run(4, world -> {
            if (world.rank() == 0) return;
            int source = world.rank() == 1 ? 0 : 1;
            assertThatThrownBy(() -> world.recv(Span.of(new int[1]), source, 0))
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageContaining(world.rank() == 1 ? "rank 0 has closed" : "has revoked the communicator");
            world.revoke();
            assertThatThrownBy(world::barrier).isInstanceOf(RankFailedException.class);
            assertThat(world.agree(world.rank() != 2)).isFalse();
            assertThat(world.agree(true)).isTrue();
            Communicator rest = world.shrink();
            assertThat(rest.rank()).isEqualTo(world.rank() - 1);
            assertThat(rest.allReduce(world.rank(), Op.SUM)).isEqualTo(6);
        });
    }

    @Test
    void manyRanksShrink() {
        Rankwire.run(100, world -> {
            if (world.rank() % 10 == 0) return;
            assertThat(world.shrink().allReduce(1, Op.SUM)).isEqualTo(90);
        });
    }

    @Test
    void agreeAgainstShrinkIsAMismatch() {
        Rankwire.run(
                3,
                world -> assertThatThrownBy(world.rank() == 1 ? world::shrink : () -> world.agree(true))
                        .isInstanceOf(CollectiveMismatchException.class)
                        .hasMessageContainingAll("rank 1 called shrink", "called agree"));
    }

    @Test
    void anInterruptedRankStillVotes() {
        var interrupted = new CountDownLatch(1);
        Rankwire.run(2, world -> {
            if (world.rank() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> world.agree(false)).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                interrupted.countDown();
            } else {
                interrupted.await();
                assertThat(world.agree(true)).isFalse();
            }
            assertThat(world.agree(true)).isTrue();
        });
    }
}
