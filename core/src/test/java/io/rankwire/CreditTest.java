package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CreditTest {
    /** An equal share of the default limit would be 32 KiB. A send that waited for its receive would hang here. */
    @Test
    void onAThousandRanksANeighboursSendFinishesBeforeItsReceiveIsPosted() {
        int ranks = 1024;
        var sent = new CountDownLatch(ranks);
        Rankwire.run(ranks, world -> {
            int[] data = new int[12_000];
            data[data.length - 1] = world.rank();
            world.send(Span.of(data), (world.rank() + 1) % ranks, 0);
            sent.countDown();
            sent.await();
            int previous = (world.rank() + ranks - 1) % ranks;
            world.recv(Span.of(data), previous, 0);
            assertThat(data[data.length - 1]).isEqualTo(previous);
        });
    }

    /** However many want to, peers can finish no more sends than the limit holds. */
    @Test
    void loansStayWithinTheLimit() {
        int ranks = 9;
        int bytes = 10_000;
        var finished = new AtomicInteger();
        Jobs.THREADS.run(ranks, Map.of("RANKWIRE_UNEXPECTED_LIMIT", "400000"), world -> {
            List<Request> sends = new ArrayList<>();
            for (int i = 0; world.rank() > 0 && i < 60; i++) sends.add(world.sendAsync(Span.of(new byte[bytes]), 0, 0));
            // A loan takes round trips. A barrier in shared memory may finish without a poll, but a probe makes one.
            for (int i = 0; i < 100; i++) {
                assertThat(world.tryProbe(world.rank(), 1)).isEmpty();
                world.barrier();
            }
            finished.addAndGet((int) sends.stream().filter(Request::isDone).count());
            world.barrier();
            for (int i = 0; world.rank() == 0 && i < 60 * (ranks - 1); i++) {
                world.recv(Span.of(new byte[bytes]), Communicator.ANY_SOURCE, 0);
            }
            Request.awaitAll(sends);
        });
        assertThat(finished.get() * bytes).isBetween(200_001, 400_000);
    }

    /** Each rank in turn is the only one that talks to rank 0, and soon has the window that the others no longer use. */
    @Test
    void whatWasLentToASilentPeerGoesToTheNext() {
        int ranks = 9;
        Span data = Span.of(new byte[40_000]);
        Jobs.THREADS.run(ranks, Map.of("RANKWIRE_UNEXPECTED_LIMIT", "400000"), world -> {
            for (int sender = 1; sender < ranks; sender++) {
                for (int i = 0; i < 100; i++) {
                    // The silent peers repay when they poll, so the sender must not run ahead of them.
                    assertThat(world.tryProbe(world.rank(), 2)).isEmpty();
                    world.barrier();
                    if (world.rank() == sender) world.sendRecv(data, 0, Span.of(new byte[0]), 0, 0);
                    if (world.rank() > 0) continue;
                    world.recv(Span.of(new byte[40_000]), sender, 0);
                    world.send(Span.of(new byte[0]), sender, 0);
                }
                if (world.rank() == sender) world.sendAsync(data, 0, 1).await(Duration.ofSeconds(20));
                world.barrier();
                if (world.rank() == 0) world.recv(Span.of(new byte[40_000]), sender, 1);
            }
        });
    }
}
