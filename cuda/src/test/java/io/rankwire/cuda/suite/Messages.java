package io.rankwire.cuda.suite;

import static io.rankwire.DataType.INT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Persistent;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.TruncatedMessageException;
import io.rankwire.WaitTimeoutException;
import io.rankwire.cuda.CudaStream;
import io.rankwire.cuda.Gpu;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Device spans in messages, on two ranks or more. */
public class Messages extends Suite {
    /** Round the limits of a whole frame, an eager message, a chunk and a window. */
    private static final int[] COUNTS = {0, 1, 121, 16_384, 16_385, 131_072, 131_073, 1_048_577, 2_500_001};

    private static final int ONES = 0x01010101;
    private static final int LONG_COUNT = 1_500_000;

    /** Flows stand still like this while a peer is paused. There are more of them than pinned buffers. */
    public void stalledFlowsHoldUpNoOtherAndLoseNothing() throws Exception {
        int[] values = random(rank, 64);
        long bytes = (long) values.length * Integer.BYTES;
        MemorySegment host = Arena.ofAuto().allocateFrom(JAVA_INT, values);
        Region source = ((RegionSpan) onDevice(values)).region;
        List<Span> targets = Stream.generate(() -> gpu.allocate(INT, values.length))
                .limit(40)
                .toList();
        List<Device.Reader> readers = new ArrayList<>();
        List<Device.Writer> writers = new ArrayList<>();
        for (Span target : targets) {
            Device.Reader reader = source.device.read(source, 0, bytes);
            until(() -> reader.fetch(0, bytes) == bytes);
            readers.add(reader);
            writers.add(source.device.write(((RegionSpan) target).region, 0));
            writers.getLast().expect(bytes);
            writers.getLast().copyFrom(0, host.address(), 16);
        }
        assertThat(CompletableFuture.supplyAsync(() -> ints(onDevice(7))).get(20, TimeUnit.SECONDS))
                .containsExactly(7);
        for (int i = 0; i < targets.size(); i++) {
            MemorySegment read = Arena.ofAuto().allocate(bytes);
            readers.get(i).copyTo(0, read.address(), bytes);
            readers.get(i).close();
            Device.Writer writer = writers.get(i);
            writer.copyFrom(16, read.address() + 16, bytes - 16);
            until(() -> writer.store() == bytes);
            writer.close();
            assertThat(read.mismatch(host)).isEqualTo(-1);
            assertHolds(targets.get(i), values, "upload " + i);
        }
    }

    private static void until(BooleanSupplier condition) {
        for (int turn = 0; !condition.getAsBoolean(); turn++) {
            assertThat(turn).as("turns of 1 ms that a flow has waited").isLessThan(20_000);
            LockSupport.parkNanos(1_000_000);
        }
    }

    public void everySizeGoesBetweenEveryKindOfMemory() {
        for (int count : COUNTS) {
            int[] sent = random(count, count);
            for (String kinds : List.of("dd", "dh", "hd", "dn", "nd")) {
                if (rank > 1) continue;
                Span data = switch (kinds.charAt(rank)) {
                    case 'd' -> gpu.allocate(INT, count);
                    case 'n' -> comm.job().allocate(INT, count);
                    default -> Span.of(new int[count]);
                };
                if (rank == 0) {
                    Span.of(sent).copyTo(data);
                    comm.send(data, 1, 0);
                    comm.sendAsync(data, 1, 1).await();
                    continue;
                }
                assertThat(comm.recv(data, 0, 0).count()).isEqualTo(count);
                assertHolds(data, sent, kinds + count);
                Span.of(new int[count]).copyTo(data);
                comm.claim(Communicator.ANY_SOURCE, 1)
                        .recvAsync(data)
                        .toFuture()
                        .join();
                assertHolds(data, sent, kinds + count + " claimed");
            }
        }
    }

    public void shortSendsNeedNoReceive() {
        Span data = onDevice(rank, 7);
        comm.send(data, next(), 0);
        comm.recv(data, previous(), 0);
        assertThat(ints(data)).containsExactly(previous(), 7);
    }

    public void moreMessagesThanBuffersAllArrive() {
        int messages = 80;
        int count = 140_000;
        Span out = onDevice(random(rank, messages * count));
        Span in = gpu.allocate(INT, out.count());
        List<Request> requests = new ArrayList<>();
        for (long i = 0; i < messages; i++) {
            requests.add(comm.recvAsync(in.slice(i * count, count), previous(), 0));
            requests.add(comm.sendAsync(out.slice(i * count, count), next(), 0));
        }
        Request.awaitAll(requests);
        assertHolds(in, random(previous(), messages * count), "all");
    }

    public void aSendFollowsItsStreamAndHoldsUpNothing() {
        for (CudaStream stream : List.of(gpu.newStream(), gpu.defaultStream())) {
            Span late = gpu.allocate(INT, LONG_COUNT);
            Span other = gpu.newStream().order(onDevice(random(1, LONG_COUNT)));
            comm.barrier();
            if (rank == 0) {
                Runnable release = Kernels.hold(gpu, stream);
                Kernels.fill(gpu, late, 1, stream);
                Request request = comm.sendAsync(stream.handle() == 0 ? late : stream.order(late), 1, 0);
                comm.send(other, 1, 0);
                comm.recv(Span.of(new int[0]), 1, 1);
                assertThat(request.isDone()).isFalse();
                release.run();
                request.await();
            } else if (rank == 1) {
                Span first = Span.of(new int[LONG_COUNT]);
                Request request = comm.recvAsync(first, 0, 0);
                comm.recv(other, 0, 0);
                comm.send(Span.of(new int[0]), 0, 1);
                request.await();
                assertThat(Arrays.stream(ints(first)).allMatch(value -> value == ONES))
                        .isTrue();
            }
            comm.barrier();
        }
    }

    public void aReceiveFollowsItsStreamAndHoldsUpNothing() {
        for (int count : new int[] {10, LONG_COUNT}) {
            CudaStream stream = gpu.newStream();
            Span late = stream.order(gpu.allocate(INT, count));
            Span other = gpu.newStream().order(gpu.allocate(INT, LONG_COUNT));
            comm.barrier();
            if (rank == 0) {
                Request first = comm.sendAsync(Span.of(random(2, count)), 1, 0);
                comm.send(Span.of(random(3, LONG_COUNT)), 1, 0);
                // The receiver keeps only a window of it while its stream is busy.
                if (count == LONG_COUNT) assertThat(first.isDone()).isFalse();
                comm.send(Span.of(new int[0]), 1, 1);
                first.await();
            } else if (rank == 1) {
                Runnable release = Kernels.hold(gpu, stream);
                Kernels.fill(gpu, late, 1, stream);
                Request request = comm.recvAsync(late, 0, 0);
                comm.recv(other, 0, 0);
                comm.recv(Span.of(new int[0]), 0, 1);
                assertThat(request.isDone()).isFalse();
                release.run();
                request.await();
                assertHolds(late, random(2, count), "the late one");
                assertHolds(other, random(3, LONG_COUNT), "the other");
            }
            comm.barrier();
        }
    }

    public void theStagesOverlapAndNothingWaitsForTheDevice() {
        Span data = gpu.allocate(DataType.BYTE, 64 << 20);
        if (!Kernels.STAND_IN) return; // There the benchmark shows it.
        comm.barrier();
        long waits = Kernels.call("standInWaits");
        long pinned = Kernels.call("standInPinned");
        if (rank == 0) comm.send(data, 1, 0);
        if (rank == 1) comm.recv(data, 0, 0);
        long lastDownload = comm.bcast(Kernels.call("standInLastCopy", gpu.address(data)), 0);
        if (rank == 1)
            assertThat(Kernels.call("standInFirstCopy", gpu.address(data))).isBetween(1L, lastDownload);
        comm.bcastAsync(data.slice(0, 5 << 20), 0).await();
        assertThat(Kernels.call("standInWaits")).isEqualTo(waits);
        assertThat(Kernels.call("standInPinned")).isEqualTo(pinned);
        comm.barrier();
    }

    public void elementsThatLieApartArePacked() {
        int rows = 70_000;
        int[] matrix = random(rank, rows * 5);
        Span device = onDevice(matrix);
        Span bucket = Span.concat(gpu.allocate(INT, 3), gpu.allocate(INT, 2L * rows - 3));
        long copies = Kernels.STAND_IN ? Kernels.call("standInCopies", gpu.address(device)) : 0;
        comm.sendRecv(device.slice(1, rows * 5L - 1).strided(rows, 2, 5), next(), bucket, previous(), 0);
        if (Kernels.STAND_IN)
            assertThat(Kernels.call("standInCopies", gpu.address(device)) - copies)
                    .isEqualTo(2);
        comm.sendRecv(bucket, next(), device.slice(3, rows * 5L - 3).strided(rows, 2, 5), previous(), 0);
        int[] origin = random((rank + 2 * size - 2) % size, rows * 5);
        for (int row = 0; row < rows; row++) System.arraycopy(origin, row * 5 + 1, matrix, row * 5 + 3, 2);
        assertHolds(device, matrix, "the matrix");
    }

    public void aPersistentRequestReadsItsMemoryEachTime() {
        Span out = gpu.allocate(INT, 300);
        Span in = gpu.allocate(INT, 300);
        Persistent exchange = Persistent.of(() -> comm.sendRecvAsync(out, next(), in, previous(), 0));
        for (int turn = 1; turn <= 3; turn++) {
            Kernels.fill(gpu, out, turn, gpu.defaultStream());
            exchange.start().await();
            assertThat(ints(in)).containsOnly(turn * ONES);
        }
    }

    public void receivesCanBeWithdrawnOrTooShort() {
        Span room = gpu.allocate(INT, LONG_COUNT);
        assertThat(comm.recvAsync(room, previous(), 5).cancel()).isTrue();
        assertThat(comm.sendAsync(room, next(), 6).cancel()).isTrue();
        assertThatThrownBy(() -> comm.recv(room, previous(), 5, Duration.ofMillis(1)))
                .isInstanceOf(WaitTimeoutException.class);
        Request send = comm.sendAsync(onDevice(random(4, LONG_COUNT + 200_000)), next(), 0);
        assertThatThrownBy(() -> comm.recv(room, previous(), 0)).isInstanceOf(TruncatedMessageException.class);
        send.await();
        assertHolds(room, random(4, LONG_COUNT), "the start");
    }

    public void anyThreadMayCallAndKeepsItsContext() throws Exception {
        Span out = onDevice(random(rank, LONG_COUNT));
        Span in = gpu.allocate(INT, LONG_COUNT);
        var exchange = new FutureTask<>(() -> comm.sendRecv(out, next(), in, previous(), 0));
        Thread.startVirtualThread(exchange);
        assertThat(exchange.get().count()).isEqualTo(LONG_COUNT);
        in.copyTo(out);
        assertHolds(out, random(previous(), LONG_COUNT), "a copy on the device");
        assertThatThrownBy(Gpu::ofCurrentContext).hasMessageContaining("no current context");
        Kernels.within(gpu, () -> {
            try (var theirs = Gpu.ofCurrentContext()) {
                Span part = theirs.wrap(gpu.address(in) + 8, INT, 1);
                assertThat(ints(part)).containsExactly(random(previous(), 3)[2]);
            }
        });
    }

    private int next() {
        return (rank + 1) % size;
    }

    private int previous() {
        return (rank + size - 1) % size;
    }
}
