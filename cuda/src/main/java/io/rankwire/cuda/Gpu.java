package io.rankwire.cuda;

import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Span;
import io.rankwire.cuda.internal.Context;
import io.rankwire.cuda.internal.CudaApi;
import io.rankwire.cuda.internal.CudaError;
import io.rankwire.cuda.internal.Driver;
import io.rankwire.cuda.internal.GpuAccess;
import io.rankwire.cuda.internal.GpuRegion;
import io.rankwire.cuda.internal.Stager;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.DeviceSpans;
import io.rankwire.internal.api.span.RegionSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * One GPU, whose memory it makes spans of. Those work in all messages and collectives, whatever memory the other ranks have,
 * and {@link Span#copyTo} copies them to and from the host. Any thread may use it. Experimental.
 *
 * <p>A call on such a span follows the work that the default stream has when the call is made, or that of the stream which
 * has {@linkplain CudaStream#order ordered} the span. When the call is done, so are its copies, for all streams.
 *
 * <p>It holds 32 MiB of pinned host memory until it is closed. Its methods throw {@link CudaException} if the driver is
 * missing or refuses.
 */
public final class Gpu implements AutoCloseable {
    final Stager stager;
    private final GpuAccess access;
    private final Queue<Long> streams = new ConcurrentLinkedQueue<>();

    /**
     * What the driver says of a GPU.
     *
     * @param ordinal its number in this process, from 0 within {@code CUDA_VISIBLE_DEVICES}
     * @param name its model
     * @param busId its PCI address, such as {@code 0000:3b:00.0}
     * @param bytes its memory
     */
    public record Facts(int ordinal, String name, String busId, long bytes) {}

    private Gpu(Context context) {
        stager = new Stager(context);
        access = new GpuAccess(stager, 0);
    }

    /** {@return the GPUs that this process sees, without opening any} */
    public static List<Facts> list() {
        Driver driver = Driver.get();
        List<Facts> all = new ArrayList<>();
        for (int ordinal = 0; ordinal < driver.count(); ordinal++) {
            int device = driver.device(ordinal);
            all.add(new Facts(
                    ordinal,
                    driver.text(CudaApi.DEVICE_GET_NAME, device),
                    driver.text(CudaApi.DEVICE_GET_PCI_BUS_ID, device).toLowerCase(Locale.ROOT),
                    driver.ask(CudaApi.DEVICE_TOTAL_MEM, device)));
        }
        return List.copyOf(all);
    }

    /**
     * Opens a rank's GPU. A host's ranks take those that they see in turn.
     *
     * @param job gives the rank's place on its host
     * @return the GPU, in the context that the CUDA runtime uses
     */
    public static Gpu open(Job job) {
        return open(Arguments.required(job, "job").localRank()
                % Math.max(1, Driver.get().count()));
    }

    /**
     * Opens a GPU.
     *
     * @param ordinal from 0, within {@code CUDA_VISIBLE_DEVICES}
     * @return the GPU, in the context that the CUDA runtime uses
     */
    public static Gpu open(int ordinal) {
        return new Gpu(Context.primary(ordinal));
    }

    /**
     * Opens the GPU of a library that has made a context of its own. Close it before that context is destroyed.
     *
     * @return the GPU, in the context that is current on this thread
     */
    public static Gpu ofCurrentContext() {
        return new Gpu(Context.current());
    }

    /** {@return its number in this process} */
    public int ordinal() {
        return stager.context.ordinal;
    }

    /**
     * Allocates zeroed device memory, which lasts until {@link #free} or {@link #close}.
     *
     * @param type of the elements
     * @param count how many
     * @return a span of it
     */
    public Span allocate(DataType type, long count) {
        return DeviceSpans.of(stager.allocate(access, bytesOf(type, count)), type, count);
    }

    /**
     * Views device memory of another library's, which must keep it while a call uses it.
     *
     * @param address a device pointer, anywhere in an allocation on this GPU
     * @param type of the elements
     * @param count how many
     * @return a span of it
     */
    public Span wrap(long address, DataType type, long count) {
        stager.checkOpen();
        long bytes = bytesOf(type, count);
        // An empty tensor often has a null pointer.
        if (bytes > 0) stager.context.checkRange(address, bytes);
        return DeviceSpans.of(stager.wrap(access, address), type, count);
    }

    /**
     * Gives the pointer that a kernel needs.
     *
     * @param span in one piece on this GPU
     * @return the device address of its first element
     */
    public long address(Span span) {
        return regionOf(span).position() + ((RegionSpan) span).offset;
    }

    /**
     * Frees memory. A call that still uses it fails when it next comes to copy.
     *
     * @param span all of what {@link #allocate} returned
     */
    public void free(Span span) {
        if (!stager.free(regionOf(span), ((RegionSpan) span).offset, span.bytes()))
            throw new IllegalArgumentException("free: " + span + " is not what this Gpu's allocate returned");
    }

    /** {@return the legacy default stream, which also waits for all streams that were not made non-blocking} */
    public CudaStream defaultStream() {
        return new CudaStream(this, 0);
    }

    /** {@return a new non-blocking stream, which lasts until {@link #close}} */
    public CudaStream newStream() {
        stager.checkOpen();
        long handle = stager.context.newStream();
        streams.add(handle);
        return new CudaStream(this, handle);
    }

    /**
     * Takes a stream of another library's, which must keep it while calls name it.
     *
     * @param handle a {@code CUstream} or {@code cudaStream_t} of this GPU; CUDA cannot tell one from a wrong number
     * @return the stream
     */
    public CudaStream stream(long handle) {
        stager.checkOpen();
        stager.context.checkStream(handle);
        return new CudaStream(this, handle);
    }

    /** Frees its memory and its streams. Calls that still use any of its spans fail when they next come to copy. */
    @Override
    public void close() {
        stager.close();
        for (Long stream; (stream = streams.poll()) != null; )
            stager.context.runQuietly(CudaApi.STREAM_DESTROY, stream);
    }

    @Override
    public String toString() {
        return stager.context.toString();
    }

    /** Throws unless the span is in one piece on this GPU. */
    GpuRegion regionOf(Span span) {
        var checked = (RegionSpan) Arguments.required(span, "span");
        if (!(checked.region.device instanceof GpuAccess other))
            throw CudaError.INVALID_VALUE.exception(span + " is host memory", "use a span of " + this);
        if (other.stager().context.handle != stager.context.handle)
            throw CudaError.INVALID_DEVICE.exception(span + " is of another GPU or context than " + this);
        if (!checked.region.alive()) throw new IllegalArgumentException(span + " has been freed");
        if (checked.region instanceof GpuRegion region) return region;
        throw new IllegalArgumentException(
                "the elements of " + span + " lie apart, and this call needs them in one piece");
    }

    private static long bytesOf(DataType type, long count) {
        if (count < 0
                || count > Long.MAX_VALUE / 2 / Arguments.required(type, "type").bytes())
            throw new IllegalArgumentException("no span has " + count + " " + type);
        return count * type.bytes();
    }
}
