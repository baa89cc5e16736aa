package io.rankwire.cuda.suite;

import static io.rankwire.DataType.FLOAT;
import static io.rankwire.DataType.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Blocks;
import io.rankwire.Grid;
import io.rankwire.Op;
import io.rankwire.Persistent;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.WaitTimeoutException;
import io.rankwire.Window;
import io.rankwire.cuda.CudaStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Device spans in collectives, halos and windows. Each call must leave just what it leaves in host memory. */
public class Collectives extends Suite {
    public void everyCollectiveGivesWhatItGivesOnTheHost() {
        for (int count : new int[] {0, 3, 140_000}) {
            int[] first = random(rank, (count + 2) * size);
            int[] second = random(~rank, first.length);
            Span deviceA = gpu.allocate(INT, first.length);
            Span deviceB = gpu.allocate(INT, first.length);
            calls(count).forEach((name, call) -> {
                int[] expectedA = first.clone();
                int[] expectedB = second.clone();
                call.accept(Span.of(expectedA), Span.of(expectedB));
                // All on the device, and then each rank with a mixture of its own.
                for (int kinds : new int[] {3, rank % 3}) {
                    Span a = (kinds & 1) != 0 ? deviceA : Span.of(new int[first.length]);
                    Span b = (kinds & 2) != 0 ? deviceB : Span.of(new int[first.length]);
                    Span.of(first).copyTo(a);
                    Span.of(second).copyTo(b);
                    call.accept(a, b);
                    assertHolds(a, expectedA, name + "'s first span of " + count);
                    assertHolds(b, expectedB, name + "'s second span of " + count);
                }
            });
        }
    }

    public void aLongVectorIsReducedWhileItIsCopied() {
        int[] values = new int[3_000_001];
        Arrays.setAll(values, i -> i + rank);
        Span device = onDevice(values);
        comm.allReduce(device, Op.SUM);
        Arrays.setAll(values, i -> i * size + size * (size - 1) / 2);
        assertHolds(device, values, "the sum");
    }

    public void averagesHaveTheHostsBits() {
        for (int count : new int[] {5, 50_000}) {
            float[] values = new float[count];
            for (int i = 0; i < count; i++) values[i] = (float) Math.sin(i + 0.1 * rank);
            Span device = onDevice(Span.of(values));
            comm.allReduce(device, Op.AVERAGE);
            comm.allReduce(Span.of(values), Op.AVERAGE);
            assertThat(device.type()).isEqualTo(FLOAT);
            assertHolds(device, ints(Span.of(values)), "the average");
        }
    }

    public void anAsynchronousCallFollowsItsStreamEachTime() {
        CudaStream stream = gpu.newStream();
        Span data = stream.order(gpu.allocate(INT, 1000));
        Span later = gpu.newStream().order(onDevice(rank));
        Persistent sum = Persistent.of(() -> comm.allReduceAsync(data, Op.SUM));
        comm.barrier();
        for (int turn = 1; turn <= 2; turn++) {
            Runnable release = Kernels.hold(gpu, stream);
            Kernels.fill(gpu, data, turn, stream);
            Request first = sum.start();
            Request second = comm.allReduceAsync(later, Op.MAX);
            assertThat(first.isDone()).isFalse();
            release.run();
            Request.awaitAll(List.of(first, second));
            assertThat(ints(data)).containsOnly(0x01010101 * turn * size);
            assertThat(ints(later)).containsExactly(size - 1);
        }
    }

    /** There are more of them than pinned buffers, and all are downloaded before the first. */
    public void callsThatWaitForAnEarlierOneKeepNoBuffer() {
        CudaStream busy = gpu.newStream();
        CudaStream idle = gpu.newStream();
        List<Span> spans = IntStream.range(0, 64)
                .mapToObj(call -> (call == 0 ? busy : idle).order(onDevice(call)))
                .toList();
        comm.barrier();
        Runnable release = Kernels.hold(gpu, busy);
        List<Request> calls =
                spans.stream().map(span -> comm.allReduceAsync(span, Op.SUM)).toList();
        assertThatThrownBy(() -> calls.getFirst().await(Duration.ofMillis(200)))
                .isInstanceOf(WaitTimeoutException.class);
        release.run();
        Request.awaitAll(calls, Duration.ofSeconds(60));
        for (int call = 0; call < spans.size(); call++)
            assertThat(ints(spans.get(call))).containsExactly(call * size);
    }

    public void aHaloIsExchanged() {
        try (Grid grid = Grid.of(comm, new int[] {1, size}, new boolean[] {true, true})) {
            int[] cells = random(rank, 6 * 7);
            Span device = onDevice(cells);
            grid.exchangeHalo(device, new long[] {6, 7}, 1);
            grid.exchangeHalo(Span.of(cells), new long[] {6, 7}, 1);
            assertThat(cells).isNotEqualTo(random(rank, 6 * 7));
            assertHolds(device, cells, "the cells");
        }
    }

    public void aWindowIsReachedFromTheDevice() {
        try (Window window = Window.allocate(comm, INT, 2)) {
            int target = (rank + 1) % size;
            Span data = onDevice(rank, 10);
            Span before = gpu.allocate(INT, 2);
            window.fence();
            window.put(data, target, 0);
            window.fence();
            window.getAndAccumulate(data, before, Op.SUM, target, 0);
            window.fence();
            window.getAsync(data, target, 0).await();
            assertThat(ints(before)).containsExactly(rank, 10);
            assertThat(ints(data)).containsExactly(2 * rank, 20);
        }
    }

    /** Each takes two spans with room for a block from each rank, and for gaps. */
    private Map<String, BiConsumer<Span, Span>> calls(long n) {
        long all = n * size;
        int root = size - 1;
        long[] counts = LongStream.range(0, size).map(other -> n + other % 2).toArray();
        Blocks apart = Blocks.at(
                LongStream.range(0, size)
                        .map(other -> (size - 1 - other) * (n + 2))
                        .toArray(),
                counts);
        Blocks even = Blocks.at(
                LongStream.range(0, size).map(other -> other * (n + 2)).toArray(),
                LongStream.range(0, size).map(_ -> n).toArray());
        long own = counts[rank];
        Map<String, BiConsumer<Span, Span>> calls = new LinkedHashMap<>();
        calls.put("bcast", (a, _) -> comm.bcast(a.slice(1, n), root));
        calls.put(
                "strided bcastAsync",
                (a, _) -> comm.bcastAsync(a.strided(n, 1, 2), 0).await());
        calls.put("reduce", (a, b) -> comm.reduce(a, b, Op.MAX, root));
        calls.put("reduce in place", (a, _) -> comm.reduce(a, a, Op.SUM, root));
        calls.put("allReduce", (a, b) -> comm.allReduce(a.slice(0, n), b.slice(1, n), Op.SUM));
        calls.put(
                "allReduceAsync",
                (a, _) -> comm.allReduceAsync(a, Op.ofInts(Math::min)).await());
        calls.put("scan", (a, b) -> comm.scan(a, b, Op.SUM));
        calls.put("exclusiveScan", (a, b) -> comm.exclusiveScan(a, b, Op.SUM));
        calls.put("gather", (a, b) -> comm.gather(a.slice(0, n), b.slice(0, all), root));
        calls.put("uneven gather", (a, b) -> comm.gather(a.slice(0, own), b, apart, root));
        calls.put("scatter in place", (a, _) -> comm.scatter(a.slice(0, all), a.slice(n * rank, n), root));
        calls.put("uneven scatter", (a, b) -> comm.scatter(a, apart, b.slice(0, own), root));
        calls.put("allGather in place", (a, _) -> comm.allGather(a.slice(n * rank, n), a.slice(0, all)));
        calls.put(
                "uneven allGatherAsync",
                (a, b) -> comm.allGatherAsync(a.slice(0, own), b, apart).await());
        calls.put("reduceScatter", (a, b) -> comm.reduceScatter(a.slice(0, all), b.slice(0, n), Op.SUM));
        calls.put("allToAll in place", (a, _) -> comm.allToAll(a, a));
        calls.put("uneven allToAll", (a, b) -> comm.allToAll(a, even, b, even));
        return calls;
    }
}
