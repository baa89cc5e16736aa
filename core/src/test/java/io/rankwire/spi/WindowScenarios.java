package io.rankwire.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Group;
import io.rankwire.Op;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Window;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The part of the contract suite that runs windows over a transport. */
public final class WindowScenarios {
    private WindowScenarios() {}

    /** Each rank adds 1 so many times by accumulating, and less often in three other ways. */
    public static void counters(Communicator world, int times) {
        try (Window window = Window.allocate(world, DataType.LONG, 4)) {
            Span one = Span.of(new long[] {1});
            long tickets = 0;
            window.lockAll();
            for (int i = 0; i < times; i++) window.accumulate(one, Op.SUM, 0, 0);
            for (int i = 0; i < times / 10; i++) tickets += window.getAndAccumulate(1, Op.SUM, 0, 1);
            for (long seen = 0, left = times / 100; left > 0; ) {
                long found = window.compareAndSwap(seen, seen + 1, 0, 2);
                if (found == seen) left--;
                seen = found == seen ? seen + 1 : found;
            }
            window.unlockAll();
            long[] plain = new long[1];
            for (int i = 0; i < times / 100; i++) {
                window.lock(0);
                window.get(Span.of(plain), 0, 3);
                plain[0]++;
                window.put(Span.of(plain), 0, 3);
                window.unlock(0);
            }
            window.fence();
            long[] totals = new long[4];
            window.get(Span.of(totals), 0, 0);
            long size = world.size();
            assertThat(totals)
                    .containsExactly(size * times, size * (times / 10), size * (times / 100), size * (times / 100));
            assertThat(world.allReduce(tickets, Op.SUM))
                    .as("each ticket once")
                    .isEqualTo(totals[1] * (totals[1] - 1) / 2);
        }
    }

    static void movesOfEverySize(Communicator world) {
        int longest = 300_001;
        int next = (world.rank() + 1) % world.size();
        for (int kinds = 0; kinds < 6; kinds++) {
            boolean nativeData = kinds % 2 == 1;
            try (Window window = kinds < 2
                    ? Window.allocate(world, DataType.INT, longest + 2)
                    : Window.of(world, ints(world, longest + 2, kinds < 4, 0))) {
                for (int count : new int[] {0, 1, 200, 8193, longest}) {
                    Span back = ints(world, count, nativeData, 0);
                    window.fence();
                    window.putAsync(ints(world, count, nativeData, world.rank() + 1), next, 1);
                    window.fence();
                    check(window.local().slice(1, count), (world.rank() + world.size() - 1) % world.size() + 1);
                    window.fence();
                    window.getAndAccumulate(ints(world, count, nativeData, 2), back, Op.SUM, next, 1);
                    check(back, world.rank() + 1);
                    window.getAndSet(ints(world, count, nativeData, 7), back, next, 1);
                    check(back, world.rank() + 3);
                    window.getAsync(back, next, 1);
                    window.flush(next);
                    check(back, 7);
                }
                check(Span.concat(window.local().slice(0, 1), window.local().slice(longest + 1, 1)), 0);
            }
        }
    }

    /** Rank 0 stays out of the library until it sees the others' writes. */
    static void whileTheTargetComputes(Communicator world) {
        Span memory = world.job().allocate(DataType.INT, world.size());
        try (Window window = Window.of(world, memory)) {
            if (world.rank() == 0) {
                for (int rank = 1; rank < world.size(); rank++) {
                    while (memory.segment().getAtIndex(ValueLayout.JAVA_INT, rank) != rank)
                        LockSupport.parkNanos(1_000_000);
                }
            } else {
                window.lock(0);
                window.put(Span.of(new int[] {world.rank()}), 0, world.rank());
                window.unlock(0);
            }
            Group all = world.group();
            int next = (world.rank() + 1) % world.size();
            int previous = (world.rank() + world.size() - 1) % world.size();
            for (int step = 1; step <= 20; step++) {
                Request exposure = window.post(all.select(previous));
                window.start(all.select(next));
                window.put(Span.of(new int[] {step}), next, 0);
                window.complete();
                exposure.await();
                assertThat(memory.segment().get(ValueLayout.JAVA_INT, 0)).isEqualTo(step);
            }
        }
    }

    private static Span ints(Communicator world, int count, boolean isNative, int factor) {
        Span heap = Span.of(IntStream.range(0, count).map(i -> (i + 1) * factor).toArray());
        if (!isNative) return heap;
        Span copy = world.job().allocate(DataType.INT, count);
        heap.copyTo(copy);
        return copy;
    }

    private static void check(Span span, int factor) {
        int[] data = new int[(int) span.count()];
        span.copyTo(Span.of(data));
        assertThat(IntStream.range(0, data.length)
                        .filter(i -> data[i] != (i + 1) * factor)
                        .findFirst())
                .as("the first wrong element of %d", data.length)
                .isEmpty();
    }
}
