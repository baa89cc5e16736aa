package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.internal.control.SimulatedHosts;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Counts what a job sends for other things than its data. {@code -Dranks=1000,10000} is the benchmark. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class ControlTrafficTest {
    private static final int RANKS_PER_HOST = 50;
    private static final long SECOND_NS = 1_000_000_000;

    /** Of virtual time: the first event after the join has until then, and the second until the end. */
    private static final long SECOND_EVENT_NS = 2 * SECOND_NS;

    private static final long END_NS = 4 * SECOND_NS;

    /** What one event has cost, between hosts and within them. */
    private static final class Count {
        long messages;
        long bytes;
        long messagesWithin;
        long bytesWithin;
        long bytesShared;

        void add(boolean betweenHosts, long frameBytes) {
            if (betweenHosts) {
                messages++;
                bytes += frameBytes;
            } else {
                messagesWithin++;
                bytesWithin += frameBytes;
            }
        }
    }

    /** A job whose frames are counted by the time at which they leave. */
    private static final class Run implements SimulatedHosts.Meter {
        final Count join = new Count();
        final Count first = new Count();
        final Count second = new Count();
        final SimulatedCluster cluster;
        private boolean joined;

        Run(int size) throws Exception {
            cluster = new SimulatedCluster(size, RANKS_PER_HOST, this);
            cluster.join();
            joined = true;
        }

        @Override
        public void count(boolean betweenHosts, long bytes) {
            current().add(betweenHosts, bytes);
        }

        @Override
        public void shared(long bytes) {
            current().bytesShared += bytes;
        }

        private Count current() {
            if (!joined) return join;
            if (cluster.nanoTime() < SECOND_EVENT_NS) return first;
            return cluster.nanoTime() < END_NS ? second : new Count();
        }
    }

    static IntStream sizes() {
        return Arrays.stream(System.getProperty("ranks", "800").split(",", -1)).mapToInt(Integer::parseInt);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void joinMismatchAndClose(int size) throws Exception {
        var run = new Run(size);
        run.cluster.run(world -> {
            int rank = world.rank();
            assertThrows(CollectiveMismatchException.class, () -> world.allReduce(1, rank % 2 == 0 ? Op.MIN : Op.MAX));
            // The ranks close over a second, in no order of hosts, so that most hear of many others.
            run.cluster.sleepUntil(world.rank(), SECOND_EVENT_NS + rank * 7919L % size * (SECOND_NS / size));
        });
        check("join", size, run.join, 32);
        check("mismatch", size, run.first, 0);
        check("close", size, run.second, 8);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void deathAndShrink(int size) throws Exception {
        var run = new Run(size);
        run.cluster.run(world -> {
            if (world.rank() == size / 3) {
                run.cluster.kill(world.rank());
                return;
            }
            assertThrows(RankFailedException.class, world::barrier);
            run.cluster.sleepUntil(world.rank(), SECOND_EVENT_NS);
            int before = run.cluster.framesSent(world.rank());
            try (Communicator survivors = world.shrink()) {
                assertThat(survivors.size()).isEqualTo(size - 1);
            }
            assertThat(run.cluster.framesSent(world.rank()) - before)
                    .as("frames from one rank")
                    .isLessThan((int) (4 * log2(size)));
            run.cluster.sleepUntil(world.rank(), END_NS);
        });
        check("death", size, run.first, 0);
        check("shrink", size, run.second, 0);
    }

    /** Each host may get one table of {@code tableBytesPerRank}, which its agent inflates and keeps for all its ranks. */
    private static void check(String event, int size, Count count, int tableBytesPerRank) {
        System.out.printf(
                "%,6d ranks  %-8s  between hosts %,9d messages %,13d bytes   within %,9d messages %,13d bytes   shared %,13d bytes%n",
                size, event, count.messages, count.bytes, count.messagesWithin, count.bytesWithin, count.bytesShared);
        long steps = (long) (size * log2(size));
        long tableBytes = (long) tableBytesPerRank * size;
        assertThat(count.messages).as(event).isBetween((long) size / RANKS_PER_HOST, 2 * steps);
        assertThat(count.bytes).as(event).isLessThan(128 * steps + tableBytes * (size / RANKS_PER_HOST));
        assertThat(count.messagesWithin).as(event).isLessThan(16 * steps);
        // Short news of ends goes to each rank, and the closes are spread over many such frames.
        assertThat(count.bytesWithin).as(event).isLessThan((event.equals("close") ? 1024 : 256) * steps);
        assertThat(count.bytesShared).as(event).isLessThanOrEqualTo(6 * tableBytes * (size / RANKS_PER_HOST));
    }

    private static double log2(int size) {
        return Math.log(size) / Math.log(2);
    }
}
