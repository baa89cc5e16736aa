package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Jobs of a token that take processes in. Each "process" is a thread with a job of its own. */
@Isolated
class GrowthTest {
    private static final JoinOptions LOOPBACK = JoinOptions.defaults().with("RANKWIRE_ADVERTISED_ADDRESS", "127.0.0.1");
    private static final Duration LONG = Duration.ofSeconds(30);

    private final JoinToken token = Rankwire.openJoinToken(LOOPBACK);
    private final List<CompletableFuture<?>> processes = new CopyOnWriteArrayList<>();

    @AfterEach
    void closeToken() {
        token.close();
    }

    private CompletableFuture<?> start(JoinOptions options, Consumer<Job> body) {
        return CompletableFuture.runAsync(
                () -> {
                    try (Job job = Rankwire.join(options)) {
                        body.accept(job);
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }

    private void startRanks(int size, Consumer<Job> body) {
        for (int rank = 0; rank < size; rank++) processes.add(start(LOOPBACK.token(token.text(), rank, size), body));
    }

    private void awaitAll() {
        for (int i = 0; i < processes.size(); i++) processes.get(i).join();
    }

    @Test
    void growAppendsANewcomerAndLeavesTheOldCommunicatorAlone() {
        startRanks(2, job -> {
            Communicator old = job.world();
            Communicator grown = old.grow(LONG);
            assertThat(List.of(job.joinedLate(), grown.rank(), grown.size())).containsExactly(false, old.rank(), 3);
            assertThat(grown.allGather(Boolean.toString(job.joinedLate()), Codec.STRING))
                    .containsExactly("false", "false", "true");
            assertThat(old.allReduce(1, Op.SUM)).isEqualTo(2);
            assertThat(grown.group().translate(1, old.group())).isOne();
            assertThat(grown.group().translate(2, old.group())).isEqualTo(Communicator.NO_RANK);
            assertThat(grown.subset(old.group()).allReduce(1, Op.SUM)).isEqualTo(2);
            assertThat(grown.grow(Duration.ZERO)).isSameAs(grown);
        });
        processes.add(start(LOOPBACK.token(token.text()), job -> {
            assertThat(job.world().rank()).isEqualTo(2);
            job.world().allGather(Boolean.toString(job.joinedLate()), Codec.STRING);
            job.world().grow(Duration.ZERO);
        }));
        awaitAll();
    }

    @Test
    void aTaskThatIsRunAgainTakesItsOwnRank() {
        startRanks(3, job -> {
            if (job.world().rank() == 0) return;
            assertThatThrownBy(job.world()::barrier).isInstanceOf(RankFailedException.class);
            Communicator repaired = job.world().repair(LONG);
            assertThat(repaired.allGather("old " + job.world().rank(), Codec.STRING))
                    .containsExactly("new", "old 1", "old 2");
        });
        processes.getFirst().join();
        processes.add(start(LOOPBACK.token(token.text(), 0, 3), job -> {
            assertThat(job.joinedLate()).isTrue();
            job.world().allGather("new", Codec.STRING);
        }));
        awaitAll();
    }

    @Test
    void aReplacementThatNeverComesTimesOutOnAllWhoCanStillShrink() {
        startRanks(3, job -> {
            Communicator world = job.world();
            if (world.rank() == 1) return;
            assertThatThrownBy(() -> world.repair(Duration.ofMillis(100)))
                    .isInstanceOf(WaitTimeoutException.class)
                    .hasMessageContaining("rank 1");
            assertThatThrownBy(() -> world.grow(Duration.ZERO))
                    .isInstanceOfSatisfying(
                            RankFailedException.class,
                            e -> assertThat(e.ranks()).containsExactly(1));
            assertThat(world.shrink().allReduce(1, Op.SUM)).isEqualTo(2);
        });
        awaitAll();
    }

    @Test
    void repairRenewsARevokedCommunicatorThatHasLostNobody() {
        startRanks(2, job -> {
            job.world().revoke();
            assertThat(job.world().repair(Duration.ZERO).allReduce(1, Op.SUM)).isEqualTo(2);
        });
        awaitAll();
    }

    @Test
    void newcomersWithOtherSettingsOrAnotherSecretAreRefusedAndTheJobGoesOn() {
        var odd = start(LOOPBACK.with("RANKWIRE_REPRODUCIBLE", "true").token(token.text()), _ -> {});
        var stranger = start(
                LOOPBACK.token(token.text().replaceFirst("/\\p{XDigit}{64}/", "/" + "0".repeat(64) + "/")), _ -> {});
        startRanks(2, job -> {
            Communicator world = job.world();
            while (!world.allReduce(odd.isDone() && stranger.isDone(), Op.AND))
                assertThat(world.grow(Duration.ofMillis(20))).isSameAs(world);
        });
        awaitAll();
        assertThatThrownBy(odd::join)
                .hasMessageContaining(
                        "the job has RANKWIRE_REPRODUCIBLE=false, and this process has RANKWIRE_REPRODUCIBLE=true");
        assertThatThrownBy(stranger::join).hasMessageContaining("another secret");
    }

    @Test
    void aJobThatConnectsToATokenIsRefusedAndTheJobGoesOn() {
        var caller = CompletableFuture.runAsync(
                () -> Rankwire.run(1, world -> world.connect(token.text(), 0, LONG)),
                task -> Thread.ofPlatform().daemon().start(task));
        startRanks(1, job -> {
            while (!caller.isDone())
                assertThat(job.world().grow(Duration.ofMillis(20))).isSameAs(job.world());
        });
        awaitAll();
        assertThatThrownBy(caller::join).hasMessageContaining("needs the name of a port");
    }

    @Test
    void aNewcomerThatIsNeverTakenInHearsOfTheEnd() {
        var joined = new CountDownLatch(1);
        var late = start(LOOPBACK.token(token.text()), _ -> joined.countDown());
        startRanks(1, _ -> LockSupport.parkNanos(200_000_000));
        assertThatThrownBy(late::join).hasMessageFindingMatch("the job has ended|has served its job");
        assertThat(joined.getCount()).isOne();
    }

    @Test
    void anAbortReachesANewcomer() {
        startRanks(1, job -> {
            Communicator grown = job.world().grow(LONG);
            grown.barrier();
            grown.abort(3, "bad mesh");
        });
        var late = start(LOOPBACK.token(token.text()), job -> {
            job.world().barrier();
            job.world().recv(Span.of(new int[1]), 0, 0);
        });
        assertThatThrownBy(late::join).hasMessageContaining("bad mesh");
        assertThatThrownBy(processes.getFirst()::join).hasMessageContaining("bad mesh");
    }

    @Test
    void communicatorsThatTheProgramHasDroppedGiveUpTheirThreads() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        startRanks(1, job -> {
            for (int round = 0; round < 30; round++) {
                var late = start(
                        LOOPBACK.token(token.text()), other -> other.world().barrier());
                job.world().grow(LONG).barrier();
                late.join();
            }
            Jobs.until(() -> Thread.getAllStackTraces().keySet().stream()
                            .filter(thread ->
                                    !before.contains(thread) && thread.getName().startsWith("rankwire-progress"))
                            .count()
                    < 20);
        });
        awaitAll();
    }
}
