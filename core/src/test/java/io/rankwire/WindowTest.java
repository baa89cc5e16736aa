package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@link io.rankwire.spi.WindowScenarios} leaves out, as it is the same on every transport. */
class WindowTest {
    @Test
    void ranksOfAHostShareAllocatedMemory() {
        Jobs.SHARED_MEMORY.run(3, world -> {
            try (Window shared = Window.allocate(world, DataType.INT, world.rank());
                    Window own = Window.of(world, Span.of(new int[1]))) {
                if (world.rank() == 0)
                    Span.of(new int[] {7, 8}).copyTo(shared.shared(2).orElseThrow());
                shared.fence();
                if (world.rank() == 2)
                    assertThat(shared.local().segment().toArray(ValueLayout.JAVA_INT))
                            .containsExactly(7, 8);
                assertThat(shared.count(1)).isOne();
                assertThat(own.shared((world.rank() + 1) % 3)).isEmpty();
            }
        });
    }

    @Test
    void aWrongAccessNeverLeavesItsCaller() {
        Rankwire.run(2, world -> {
            int[] memory = new int[4];
            try (Window window = Window.of(world, Span.of(memory, 1, 2))) {
                int other = 1 - world.rank();
                Span one = Span.of(new int[] {9});
                assertThatIllegalStateException()
                        .isThrownBy(() -> window.put(one, other, 0))
                        .withMessageContaining("no epoch");
                assertThatIllegalStateException().isThrownBy(() -> window.unlock(other));
                assertThatIllegalStateException().isThrownBy(window::complete);
                window.lockShared(other);
                assertThatIllegalStateException().isThrownBy(() -> window.get(one, world.rank(), 0));
                assertThatIllegalStateException().isThrownBy(window::lockAll);
                assertThatIllegalStateException().isThrownBy(window::fence);
                for (long offset : new long[] {-1, 2, Long.MAX_VALUE}) {
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> window.put(one, other, offset))
                            .withMessageContaining("2 elements");
                }
                assertThatIllegalArgumentException().isThrownBy(() -> window.put(Span.of(new float[1]), other, 0));
                assertThatIllegalArgumentException().isThrownBy(() -> window.accumulate(one, Op.AVERAGE, other, 0));
                assertThatIllegalArgumentException().isThrownBy(() -> window.put(one, 2, 0));
                window.put(one, Communicator.NO_RANK, 0);
            }
            assertThat(memory).containsOnly(0);
        });
    }

    @Test
    void twoRanksPutLongSpansToEachOther() {
        Rankwire.run(2, world -> {
            int[] memory = new int[100_000];
            int[] mine = new int[memory.length];
            Arrays.fill(mine, world.rank() + 1);
            try (Window window = Window.of(world, Span.of(memory))) {
                for (int round = 0; round < 50; round++) {
                    window.fence();
                    window.put(Span.of(mine), 1 - world.rank(), 0);
                }
            }
            assertThat(memory).containsOnly(2 - world.rank());
        });
    }

    /** Each rank is origin and target at once, from two threads, with every kind of access in flight together. */
    @ParameterizedTest
    @EnumSource
    void mixedAccessesCrossEachOther(Jobs jobs) {
        int part = 20_000;
        jobs.run(3, world -> {
            try (Window window = Window.of(world, Span.of(new int[7 * part]));
                    var threads = Executors.newCachedThreadPool()) {
                window.lockAll();
                List<Callable<Void>> tasks = new ArrayList<>();
                for (int thread = 0; thread < 2; thread++) {
                    int offset = (1 + 2 * world.rank() + thread) * part;
                    tasks.add(() -> {
                        var random = new SplittableRandom(offset);
                        for (int round = 0; round < 60; round++) {
                            int target = (world.rank() + 1 + round % 2) % 3;
                            int[] out = random.ints(random.nextInt(1, part)).toArray();
                            int[] back = new int[out.length];
                            window.putAsync(Span.of(out), target, offset);
                            window.accumulate(Span.of(new int[] {1}), Op.SUM, target, 0);
                            window.flush(target);
                            window.get(Span.of(back), target, offset);
                            assertThat(back).isEqualTo(out);
                        }
                        return null;
                    });
                }
                for (Future<Void> task : threads.invokeAll(tasks)) task.get();
                window.unlockAll();
                window.fence();
                assertThat(window.getAndAccumulate(0, Op.SUM, world.rank(), 0)).isEqualTo(120);
            }
        });
    }

    @Test
    void aByteWindowTakesAnyType() {
        Rankwire.run(3, world -> {
            try (Window window = Window.of(world, Span.of(new byte[11]))) {
                window.fence();
                window.accumulate(Span.of(new double[] {0.5}), Op.SUM, 0, 3);
                window.fence();
                double[] sum = new double[1];
                window.get(Span.of(sum), 0, 3);
                assertThat(sum[0]).isEqualTo(1.5);
            }
        });
    }

    @Test
    void aRankThatThrowsInsideAWindowDoesNotHangInItsClose() {
        assertThatThrownBy(() -> Rankwire.run(3, world -> {
                    try (Window window = Window.allocate(world, DataType.INT, 1)) {
                        if (world.rank() == 1) throw new ArithmeticException("mine");
                        assertThatThrownBy(window::fence).isInstanceOf(CollectiveMismatchException.class);
                    }
                }))
                .hasMessage("mine");
    }

    @RepeatedTest(50)
    void theMismatchThatSuchACloseCausesDoesNotHideItsCause() {
        assertThatThrownBy(() -> Rankwire.run(3, world -> {
                    try (Window window = Window.allocate(world, DataType.INT, 1)) {
                        if (world.rank() == 1) throw new ArithmeticException("mine");
                        window.fence();
                    }
                }))
                .hasMessage("mine");
    }

    @Test
    void aRankThatLeavesWithALockFailsThoseWhoWaitForIt() {
        Rankwire.run(3, world -> {
            Window window = Window.allocate(world, DataType.INT, 1);
            if (world.rank() == 2) window.lock(0);
            world.barrier();
            if (world.rank() == 2) return;
            assertThatThrownBy(() -> window.lock(0)).isInstanceOf(RankFailedException.class);
        });
    }
}
