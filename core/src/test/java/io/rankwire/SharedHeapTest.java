package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.job.ThreadJob;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.shm.ShmProvider;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** Ranks of one JVM work straight on each other's memory. */
class SharedHeapTest {
    private static final long MARK = 0x5A5A_1234_5A5A_1234L;

    @Test
    void noLongDataPassesThroughSharedMemory() {
        var provider = new Watched();
        ThreadJob.run(3, Settings.defaults(), List.of(provider), world -> {
            long[] data = new long[3 * 40_000];
            Span all = Span.of(data);
            Span other = world.job().allocate(DataType.LONG, data.length);
            Span block = other.slice(0, 40_000);
            Arrays.fill(data, MARK);
            world.sendRecv(all, (world.rank() + 1) % 3, other, (world.rank() + 2) % 3, 0);
            world.bcast(all, 1);
            world.allReduce(all, Op.MAX);
            world.reduce(all, other, Op.MAX, 2);
            world.reduceScatter(all, block, Op.MAX);
            world.allGather(block, all);
            world.gather(block, all, 0);
            world.scatter(all, block, 0);
            world.allToAll(other, all);
            assertThat(Arrays.stream(data).distinct()).containsExactly(MARK);
            world.barrier();
            if (world.rank() == 0) assertThat(provider.holdsMark()).isFalse();
            world.barrier();
            world.allToAll(all, all); // In place, it is staged.
            if (world.rank() == 0) assertThat(provider.holdsMark()).isTrue();
        });
    }

    @Test
    void theBitsAreTheSameWhenOneRanksMemoryMayNotBeShown() {
        Jobs.THREADS.run(5, world -> {
            double[] data = new Random(world.rank())
                    .doubles(70_001)
                    .map(x -> Math.pow(10, 16 * x) * (x - 0.5))
                    .toArray();
            double[] direct = new double[data.length];
            double[] staged = new double[data.length];
            world.allReduce(Span.of(data), Span.of(direct), Op.SUM);
            try (Arena closeable = Arena.ofShared()) {
                MemorySegment copy = closeable.allocateFrom(ValueLayout.JAVA_DOUBLE, data);
                world.allReduce(
                        world.rank() == 3 ? Span.of(copy, DataType.DOUBLE) : Span.of(data), Span.of(staged), Op.SUM);
            }
            assertThat(staged).isEqualTo(direct);
        });
    }

    @Test
    void anEagerLimitThatIsSetHoldsForArraysThatCouldBeCopiedOnce() {
        Jobs.THREADS.run(2, Map.of("RANKWIRE_EAGER_LIMIT", "1M"), world -> {
            byte[] data = new byte[500_000];
            Arrays.fill(data, (byte) world.rank());
            world.send(Span.of(data), 1 - world.rank(), 0);
            world.recv(Span.of(data), 1 - world.rank(), 0);
            assertThat(data).containsOnly(1 - world.rank());
        });
    }

    @RepeatedTest(20)
    void nobodyWritesToAnArrayOnceItsCallHasThrown() {
        Jobs.THREADS.run(3, world -> {
            int[] data = new int[1 << 22];
            Thread self = Thread.currentThread();
            Thread interrupter = new Thread(() -> {
                LockSupport.parkNanos(new Random().nextInt(8_000_000));
                self.interrupt();
            });
            if (world.rank() == 0) interrupter.start();
            assertThatThrownBy(() -> {
                        for (int call = 0; call < 100_000; call++) world.allReduce(Span.of(data), Op.MIN);
                    })
                    .isInstanceOf(RankwireException.class);
            Thread.interrupted();
            Arrays.fill(data, 7);
            Thread.sleep(20);
            assertThat(Arrays.stream(data).allMatch(value -> value == 7)).isTrue();
        });
    }

    /** Shared memory among hosted ranks, whose slots and segments the test can read. */
    private static final class Watched implements TransportProvider {
        private final ShmProvider shm = new ShmProvider(true);
        private final AtomicReference<CommonMemory> first = new AtomicReference<>();

        /** From the first rank's segment to the last's end lie the others' rings, slots and segments. */
        boolean holdsMark() {
            CommonMemory memory = first.get();
            long end = memory.segment(memory.ranks() - 1)
                    + CommonMemory.segmentBytes(memory.ranks(), memory.controlBlocks(), memory.staging());
            for (long address = memory.segment(0); address < end; address += Long.BYTES) {
                if (Raw.getLong(address) == MARK) return true;
            }
            return false;
        }

        @Override
        public String name() {
            return shm.name();
        }

        @Override
        public int preference() {
            return shm.preference();
        }

        @Override
        public boolean confidential() {
            return true;
        }

        @Override
        public List<String> describe(Map<String, String> settings) {
            return List.of();
        }

        @Override
        public Transport open(TransportContext context) throws TransportUnavailableException {
            Transport transport = shm.open(context);
            if (context.rank() == 0) first.set((CommonMemory) transport);
            return transport;
        }
    }
}
