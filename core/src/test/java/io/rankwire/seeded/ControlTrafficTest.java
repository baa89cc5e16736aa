package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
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
    private static final class Run {
        final Count join = new Count();
        final Count first = new Count();
        final Count second = new Count();
        final SimulatedCluster cluster;
        private boolean joined;

        Run(int size) throws Exception {
            cluster = new SimulatedCluster(size, RANKS_PER_HOST, this::count);
            cluster.join();
            joined = true;
        }

        private void count(boolean betweenHosts, long bytes) {
            if (!joined) join.add(betweenHosts, bytes);
            else if (cluster.nanoTime() < SECOND_EVENT_NS) first.add(betweenHosts, bytes);
            else if (cluster.nanoTime() < END_NS) second.add(betweenHosts, bytes);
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
            try (Communicator survivors = world.shrink()) {
                assertThat(survivors.size()).isEqualTo(size - 1);
            }
            run.cluster.sleepUntil(world.rank(), END_NS);
        });
        check("death", size, run.first, 0);
        check("shrink", size, run.second, 0);
    }

    /** Each host may get one table of {@code tableBytesPerRank}, which its agent copies to each of its ranks. */
    private static void check(String event, int size, Count count, int tableBytesPerRank) {
        System.out.printf(
                "%,6d ranks  %-8s  between hosts %,9d messages %,13d bytes   within %,9d messages %,13d bytes%n",
                size, event, count.messages, count.bytes, count.messagesWithin, count.bytesWithin);
        long steps = (long) (size * Math.log(size) / Math.log(2));
        long tableBytes = (long) tableBytesPerRank * size;
        assertThat(count.messages).as(event).isBetween((long) size / RANKS_PER_HOST, 2 * steps);
        assertThat(count.bytes).as(event).isLessThan(128 * steps + tableBytes * (size / RANKS_PER_HOST));
        assertThat(count.messagesWithin).as(event).isLessThan(16 * steps);
        assertThat(count.bytesWithin).as(event).isLessThan(256 * steps + tableBytes * size);
    }
}
