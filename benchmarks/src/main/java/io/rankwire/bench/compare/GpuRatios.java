package io.rankwire.bench.compare;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.bench.Stopwatch;
import io.rankwire.cuda.CudaStream;
import io.rankwire.cuda.Gpu;
import io.rankwire.cuda.Nccl;
import io.rankwire.cuda.internal.Context;
import io.rankwire.cuda.internal.CudaApi;
import io.rankwire.cuda.internal.NcclApi;
import io.rankwire.cuda.internal.NcclLibrary;
import io.rankwire.internal.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Locale;

/**
 * What Rankwire adds on a GPU. {@code staging RUNS} compares a long message with its three stages, and {@code nccl RUNS LIBRARY}
 * compares allReduce with the loop of {@code native/nccl_baseline.c} on a blocking communicator. With one run, it only tries each.
 */
public final class GpuRatios {
    private static final int MESSAGE_BYTES = 64 << 20;
    private static final Span ACKNOWLEDGEMENT = Span.of(new byte[0]);

    private final Communicator world;
    private final Gpu gpu;
    private final Context context;
    private final CudaStream stream;
    private final int runs;

    private GpuRatios(Communicator world, Gpu gpu, int runs) {
        this.world = world;
        this.gpu = gpu;
        this.context = Context.primary(gpu.ordinal());
        this.stream = gpu.newStream();
        this.runs = runs;
    }

    public static void main(String[] args) {
        try (Job job = Rankwire.join();
                Gpu gpu = Gpu.open(job)) {
            var ratios = new GpuRatios(job.world(), gpu, Integer.parseInt(args[1]));
            if (args[0].equals("staging")) ratios.staging();
            else ratios.nccl(Path.of(args[2]));
        }
    }

    private void staging() {
        Span device = gpu.allocate(DataType.BYTE, MESSAGE_BYTES);
        long address = gpu.address(device);
        long pinned = context.ask(CudaApi.MEM_HOST_ALLOC, MESSAGE_BYTES, 0);
        double down = micros(runs, () -> copy(0, CudaApi.COPY_TO_HOST, pinned, address));
        double up = micros(runs, () -> copy(1, CudaApi.COPY_TO_DEVICE, address, pinned));
        context.run(CudaApi.MEM_FREE_HOST, pinned);
        // Staged bytes go through the transport's own buffers, as those of the heap do.
        Span heap = Span.of(new byte[MESSAGE_BYTES]);
        double transport = micros(runs, () -> pass(heap));
        double staged = micros(runs, () -> pass(device));
        print("| 64 MiB from the device, µs | Transport, µs | To the device, µs | Staged, µs | Over the slowest |");
        print("|--:|--:|--:|--:|--:|");
        print(
                "| %.0f | %.0f | %.0f | %.0f | %.2f |",
                down, transport, up, staged, staged / Math.max(transport, Math.max(down, up)));
    }

    private void copy(int rank, CudaApi direction, long to, long from) {
        if (world.rank() != rank) return;
        context.run(direction, to, from, MESSAGE_BYTES, stream.handle());
        stream.synchronize();
    }

    private void pass(Span data) {
        if (world.rank() == 0) {
            world.send(data, 1, 0);
            world.recv(ACKNOWLEDGEMENT, 1, 0);
        } else if (world.rank() == 1) {
            world.recv(data, 0, 0);
            world.send(ACKNOWLEDGEMENT, 0, 0);
        }
    }

    @SuppressWarnings("restricted")
    private void nccl(Path baseline) {
        MethodHandle loop = Libc.link(FunctionDescriptor.of(
                        JAVA_INT, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG))
                .bindTo(SymbolLookup.libraryLookup(baseline, Arena.global()).findOrThrow("all_reduces"));
        NcclLibrary library = NcclLibrary.get();
        byte[] id = world.rank() == 0 ? library.uniqueId(context) : new byte[NcclApi.NCCL_UNIQUE_ID_BYTES];
        world.bcast(Span.of(id), 0);
        MemorySegment slot = Arena.global().allocate(JAVA_LONG);
        library.init(context, slot, id, world.rank(), world.size(), true);
        long comm = slot.get(JAVA_LONG, 0);
        print("| allReduce on %d ranks, bytes | NCCL from C, µs | Through Rankwire, µs | Ratio |", world.size());
        print("|--:|--:|--:|--:|");
        try (Nccl nccl = Nccl.of(world, gpu)) {
            for (long bytes = 1 << 10; bytes <= (runs == 1 ? 1 << 10 : 256 << 20); bytes *= 64) {
                Span data = gpu.allocate(DataType.FLOAT, bytes / Float.BYTES);
                long address = gpu.address(data);
                double fromC = micros(1, () -> {
                    int result = context.within(() -> {
                        try {
                            return (int) loop.invokeExact(
                                    library.address(NcclApi.ALL_REDUCE),
                                    address,
                                    data.count(),
                                    NcclApi.NCCL_FLOAT32,
                                    NcclApi.NCCL_SUM,
                                    comm,
                                    stream.handle(),
                                    (long) runs);
                        } catch (Throwable thrown) {
                            throw Libc.unchecked(thrown);
                        }
                    });
                    if (result != 0) throw new IllegalStateException("ncclAllReduce gave " + result);
                    stream.synchronize();
                });
                double ours = micros(1, () -> {
                    for (int run = 0; run < runs; run++) nccl.allReduce(data, Op.SUM, stream);
                    nccl.synchronize(stream);
                });
                print("| %d | %.1f | %.1f | %.3f |", bytes, fromC / runs, ours / runs, ours / fromC);
                gpu.free(data);
            }
        }
        context.within(() -> library.call(NcclApi.COMM_ABORT, comm));
    }

    private double micros(int batch, Runnable work) {
        var stopwatch = new Stopwatch(world);
        if (runs == 1) return 1e6 * stopwatch.secondsPerRun(work, 1);
        stopwatch.warmUp(work, 2);
        return 1e6 * stopwatch.medianSeconds(work, batch);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void print(String format, Object... values) {
        if (world.rank() == 0) System.out.println(String.format(Locale.ROOT, format, values));
    }
}
