package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RequestTest {
    @Test
    void awaitAnyNamesTheOneThatIsDone() {
        Rankwire.run(2, world -> {
            if (world.rank() == 1) {
                world.barrier();
                world.send(Span.of(new int[1]), 0, 2);
                world.barrier();
                return;
            }
            List<Request> requests =
                    List.of(world.recvAsync(Span.of(new int[1]), 1, 1), world.recvAsync(Span.of(new int[1]), 1, 2));
            assertThatThrownBy(() -> Request.awaitAny(requests, Duration.ofMillis(20)))
                    .isInstanceOf(WaitTimeoutException.class)
                    .hasMessageContaining("tag 1, and 1 more");
            world.barrier();
            assertThat(Request.awaitAny(requests)).isEqualTo(1);
            assertThatThrownBy(() -> Request.awaitAll(requests, Duration.ZERO))
                    .isInstanceOf(WaitTimeoutException.class);
            assertThat(Request.awaitAll(List.of())).isEmpty();
            world.barrier();
        });
    }

    @Test
    void requestsOfTwoJobsCanBeAwaitedTogether() {
        try (Job one = Rankwire.join(JoinOptions.defaults());
                Job two = Rankwire.join(JoinOptions.defaults())) {
            List<Request> requests = List.of(
                    one.world().recvAsync(Span.of(new int[1]), 0, 1),
                    two.world().recvAsync(Span.of(new int[1]), 0, 2));
            two.world().send(Span.of(new int[1]), 0, 2);
            assertThat(Request.awaitAny(requests)).isEqualTo(1);
            one.world().send(Span.of(new int[1]), 0, 1);
            assertThat(Request.awaitAll(requests)).map(Status::tag).containsExactly(1, 2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void onlyWhatIsUnmatchedCanBeCancelled(Jobs jobs) {
        jobs.run(2, world -> {
            int other = 1 - world.rank();
            Request receive = world.recvAsync(Span.of(new int[1]), other, 0);
            Request send = world.sendAsync(world.job().allocate(DataType.BYTE, 1 << 20), other, 1);
            assertThat(List.of(receive.cancel(), send.cancel(), send.isDone())).containsOnly(true);
            assertThatThrownBy(send::await).isInstanceOf(CancellationException.class);
            world.barrier();

            Request matched = world.recvAsync(Span.of(new byte[1 << 20]), other, Communicator.ANY_TAG);
            world.barrier();
            Request late = world.sendAsync(Span.of(new byte[1 << 20]), other, 2);
            assertThat(late.cancel()).isFalse();
            assertThat(matched.await().tag()).isEqualTo(2);
            assertThat(matched.cancel()).isFalse();
            late.await();
        });
    }

    @Test
    void anInterruptedAwaitLeavesItsRequestPending() {
        Rankwire.run(1, world -> {
            Request receive = world.recvAsync(Span.of(new int[1]), 0, 0);
            Thread.currentThread().interrupt();
            assertThatThrownBy(receive::await)
                    .isInstanceOf(WaitInterruptedException.class)
                    .hasMessageContaining("still pending");
            assertThat(Thread.interrupted()).isTrue();
            world.send(Span.of(new int[1]), 0, 0);
            assertThat(receive.await().count()).isOne();
        });
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptedBlockingCallWithdraws(Jobs jobs) {
        jobs.run(2, world -> {
            int other = 1 - world.rank();
            Span big = world.job().allocate(DataType.BYTE, 1 << 20);
            List<Runnable> calls = List.of(
                    () -> world.recv(big, other, 1),
                    () -> world.send(big, other, 2),
                    () -> world.sendRecv(big, other, Span.of(new int[1]), other, 3 + world.rank()));
            for (Runnable call : calls) {
                Thread self = Thread.currentThread();
                CompletableFuture<Void> interrupter = CompletableFuture.runAsync(
                        () -> {
                            Jobs.untilAsleep(self);
                            self.interrupt();
                        },
                        task -> Thread.ofPlatform().start(task));
                assertThatThrownBy(call::run).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                interrupter.join();
            }
            world.barrier();
            assertThat(world.tryProbe(other, Communicator.ANY_TAG)).isEmpty();
            world.barrier();
        });
    }

    @Test
    void futuresCompleteWhileTheRankIsAwayAndTheirCallbacksMayCommunicate() {
        var attached = new CountDownLatch(1);
        Rankwire.run(2, world -> {
            int[] data = {20};
            if (world.rank() == 1) {
                attached.await();
                world.send(Span.of(data), 0, 0);
                world.recv(Span.of(data), 0, 1);
                assertThat(data[0]).isEqualTo(21);
                return;
            }
            CompletableFuture<String> thread = world.recvAsync(Span.of(data), 1, 0)
                    .toFuture()
                    .thenApply(status -> {
                        world.sendSync(Span.of(new int[] {data[0] + 1}), status.source(), 1);
                        return Thread.currentThread().getName();
                    });
            attached.countDown();
            Jobs.until(thread::isDone);
            assertThat(thread.join()).isEqualTo("rankwire-future");
        });
    }

    @Test
    void closingTheJobEndsWaitsOnOtherThreads() throws InterruptedException {
        Job job = Rankwire.join(JoinOptions.defaults());
        var outcome = new CompletableFuture<Status>();
        CompletableFuture<Status> future =
                job.world().recvAsync(Span.of(new int[1]), 0, 1).toFuture();
        Thread waiter = Thread.ofPlatform()
                .start(() -> outcome.completeAsync(() -> job.world().recv(Span.of(new int[1]), 0, 0), Runnable::run));
        Jobs.untilAsleep(waiter);
        job.close();
        job.close();
        waiter.join();
        assertThatThrownBy(outcome::join).rootCause().hasMessageContaining("the job was closed");
        assertThatThrownBy(future::join).isInstanceOf(CancellationException.class);
        assertThatThrownBy(job.world()::barrier)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("the job is closed");
    }

    @Test
    void aPersistentSendOfAValueSendsThePresentOne() {
        Rankwire.run(1, world -> {
            String[] text = {""};
            int[][] row = {{}};
            Persistent texts = Persistent.of(() -> world.sendAsync(text[0], Codec.STRING, 0, 0));
            Persistent rows = Persistent.of(() -> world.sendAsync(row[0], Codec.INTS, 0, 1));
            for (int step = 0; step < 3; step++) {
                text[0] = "step " + step;
                row[0] = new int[] {step};
                Request.awaitAll(List.of(texts.start(), rows.start()));
                assertThat(world.recv(Codec.STRING, 0, 0).value()).isEqualTo("step " + step);
                assertThat(world.recv(Codec.INTS, 0, 1).value()).containsExactly(step);
            }
        });
    }
}
