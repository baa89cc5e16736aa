package io.rankwire.cuda.suite;

import static io.rankwire.DataType.BYTE;
import static io.rankwire.DataType.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.Op;
import io.rankwire.RankwireException;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Window;
import io.rankwire.cuda.CudaException;
import io.rankwire.cuda.Gpu;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Mistakes and faults, on two ranks or more. None may crash the JVM, or leave a rank waiting. */
public class BadInput extends Suite {
    private static final int COUNT = 2_000_000;
    private static final int ALLOCATORS = 4;

    public void aHostAddressIsRefused() {
        Span host = comm.job().allocate(INT, 10);
        for (long address : new long[] {host.segment().address(), 0, 12_345})
            refused(() -> gpu.wrap(address, INT, 10), "CUDA_ERROR_INVALID_VALUE", "use Span.of");
        refused(() -> gpu.address(host), "CUDA_ERROR_INVALID_VALUE", "is host memory");
        assertThat(gpu.wrap(0, INT, 0).count()).isZero();
    }

    public void aRangePastItsAllocationIsRefused() {
        long bytes = 8 << 20;
        long address = gpu.address(gpu.allocate(BYTE, bytes));
        assertThat(gpu.wrap(address + 4, INT, bytes / 4 - 1).bytes()).isEqualTo(bytes - 4);
        refused(() -> gpu.wrap(address + 4, INT, bytes / 4), "CUDA_ERROR_INVALID_VALUE", "count is in elements");
        assertThatThrownBy(() -> gpu.wrap(address, INT, -1)).isInstanceOf(IllegalArgumentException.class);
    }

    public void anotherDeviceIsRefused() {
        int count = Gpu.list().size();
        refused(() -> Gpu.open(count), "CUDA_ERROR_INVALID_DEVICE", "CUDA_VISIBLE_DEVICES");
        if (count == 1) return;
        try (Gpu other = Gpu.open(1)) {
            Span theirs = other.allocate(INT, 2);
            refused(() -> gpu.wrap(other.address(theirs), INT, 2), "CUDA_ERROR_INVALID_DEVICE", "is on GPU 1");
            refused(() -> gpu.newStream().order(theirs), "CUDA_ERROR_INVALID_DEVICE", "use the Gpu");
            refused(() -> gpu.stream(other.newStream().handle()), "CUDA_ERROR_INVALID_CONTEXT", "another GPU");
            assertThatThrownBy(() -> Span.concat(theirs, onDevice(1))).hasMessageContaining("on one GPU");
            comm.allReduce(onDevice(1, 2), theirs, Op.SUM);
            assertThat(ints(theirs)).containsExactly(size, 2 * size);
        }
    }

    public void exhaustedMemoryLeavesTheGpuUsable() {
        refused(() -> gpu.allocate(BYTE, 1L << 46), "CUDA_ERROR_OUT_OF_MEMORY", "Gpu.free");
        assertThat(ints(gpu.allocate(INT, 2))).containsExactly(0, 0);
    }

    public void theProcessorGetsNoWayToTheMemory() {
        Span data = onDevice(1);
        assertThatThrownBy(data::segment).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> Window.of(comm, data)).hasMessageContaining("a window lies in host memory");
        assertThatThrownBy(() -> Span.concat(data, Span.of(new int[1]))).hasMessageContaining("all be on the host");
    }

    public void freedMemoryFailsItsCalls() {
        Span data = gpu.allocate(INT, COUNT);
        assertThatThrownBy(() -> gpu.free(data.slice(1, 1))).isInstanceOf(IllegalArgumentException.class);
        Request pending = rank == 1 ? comm.recvAsync(data, 0, 0) : rank == 0 ? comm.sendAsync(data, 1, 1) : null;
        gpu.free(data);
        assertThatThrownBy(() -> comm.send(data, 0, 0)).hasMessageContaining("has been freed");
        assertThatThrownBy(() -> gpu.free(data)).hasMessageContaining("has been freed");
        comm.barrier();
        Span host = Span.of(new int[COUNT]);
        if (rank == 0) comm.send(host, 1, 0);
        if (rank == 1) assertThatThrownBy(() -> comm.recv(host, 0, 1)).hasMessageContaining("could not read");
        if (pending != null) assertThatThrownBy(pending::await).hasMessageContaining("freed while it was pending");
    }

    public void aClosedGpuFailsItsCallsAndLeavesNothing() throws InterruptedException {
        long objects = countObjects();
        Gpu own = Gpu.open(0);
        Request pending = comm.recvAsync(own.newStream().order(own.allocate(INT, 1)), rank, 0);
        own.close();
        comm.send(Span.of(new int[1]), rank, 0);
        assertThatThrownBy(pending::await).hasMessageContaining("freed while it was pending");
        assertThatThrownBy(() -> own.allocate(INT, 1)).hasMessageContaining("is closed");
        assertObjectsReturnTo(objects);
    }

    public void onlyAWholeAllocationIsFreedAndItsViewsEndWithIt() {
        Span whole = gpu.allocate(INT, 100);
        Span view = gpu.wrap(gpu.address(whole) + 40, INT, 10);
        assertThatThrownBy(() -> gpu.free(whole.slice(0, 10))).hasMessageContaining("is not what this Gpu's allocate");
        Request pending = comm.recvAsync(view, rank, 0);
        gpu.free(whole);
        Span next = gpu.allocate(INT, 100);
        comm.send(Span.of(random(1, 10)), rank, 0);
        assertThatThrownBy(pending::await).isInstanceOf(RankwireException.class);
        assertThat(ints(next)).containsOnly(0);
    }

    public void anAllocationThatRacesWithTheCloseFailsOrIsFreed() throws InterruptedException {
        long objects = countObjects();
        for (int round = 0; round < 50; round++) {
            Gpu own = Gpu.open(0);
            var started = new CountDownLatch(ALLOCATORS);
            List<FutureTask<?>> allocators = new ArrayList<>();
            for (int i = 0; i < ALLOCATORS; i++) {
                allocators.add(new FutureTask<>(() -> {
                    started.countDown();
                    while (true) own.allocate(INT, 1);
                }));
                Thread.ofPlatform().daemon().start(allocators.getLast());
            }
            started.await();
            own.close();
            for (FutureTask<?> allocator : allocators) {
                assertThatThrownBy(() -> allocator.get(20, TimeUnit.SECONDS))
                        .cause()
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("is closed");
            }
        }
        assertObjectsReturnTo(objects);
    }

    /** Between barriers, since ranks of one JVM share the count. */
    private long countObjects() {
        comm.barrier();
        long objects = Kernels.STAND_IN ? Kernels.call("standInObjects") : 0;
        comm.barrier();
        return objects;
    }

    private void assertObjectsReturnTo(long objects) throws InterruptedException {
        comm.barrier();
        if (!Kernels.STAND_IN) return;
        for (int i = 0; i < 2000 && Kernels.call("standInObjects") != objects; i++) TimeUnit.MILLISECONDS.sleep(5);
        assertThat(Kernels.call("standInObjects")).isEqualTo(objects);
    }

    public void aFaultOfTheDeviceReachesAllWhoWait() {
        if (!Kernels.STAND_IN) return; // A real one would end the process's use of the GPU.
        for (int count : new int[] {2, COUNT}) {
            Span data = gpu.allocate(INT, count);
            if (rank == 0) {
                Kernels.call("standInPoison", gpu.address(data) + 2L * count);
                assertThatThrownBy(() -> comm.send(data, 1, 0)).hasMessageContaining("CUDA_ERROR_ILLEGAL_ADDRESS");
                assertThatThrownBy(() -> comm.recv(data, 1, 0)).hasMessageContaining("CUDA_ERROR_ILLEGAL_ADDRESS");
            } else if (rank == 1) {
                assertThatThrownBy(() -> comm.recv(data, 0, 0)).hasMessageContaining("its GPU failed");
                comm.send(data, 0, 0);
            }
            try (var own = comm.dup()) {
                assertThatThrownBy(() -> own.allReduce(data, Op.SUM))
                        .isInstanceOf(RankwireException.class)
                        .hasMessageContaining("on rank 0, CUDA_ERROR_ILLEGAL_ADDRESS");
            }
        }
    }

    static void refused(ThrowingCallable call, String errorName, String remedy) {
        assertThatThrownBy(call)
                .hasMessageContainingAll(errorName, remedy)
                .isInstanceOfSatisfying(
                        CudaException.class, e -> assertThat(e.errorName()).isEqualTo(errorName));
    }
}
