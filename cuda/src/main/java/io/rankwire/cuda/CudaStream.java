package io.rankwire.cuda;

import io.rankwire.Span;
import io.rankwire.cuda.internal.CudaApi;
import io.rankwire.internal.api.span.DeviceSpans;
import io.rankwire.internal.api.span.RegionSpan;

/** A CUDA stream of one {@link Gpu}. Experimental. */
public final class CudaStream {
    final Gpu gpu;
    private final long handle;

    CudaStream(Gpu gpu, long handle) {
        this.gpu = gpu;
        this.handle = handle;
    }

    /** {@return its {@code CUstream}, which is also its {@code cudaStream_t}} */
    public long handle() {
        return handle;
    }

    /**
     * Views a span so that each call on it follows the work that this stream has when the call is made. An asynchronous call
     * does not wait for that work. Slices and strided views of the result are ordered too.
     *
     * @param span in one piece on this stream's GPU
     * @return the view
     */
    public Span order(Span span) {
        gpu.stager.checkOpen();
        return DeviceSpans.of(gpu.regionOf(span).after(handle, ((RegionSpan) span).offset), span.type(), span.count());
    }

    /** Waits for its work. After NCCL's calls use {@link Nccl#synchronize}, which also says whether they succeeded. */
    public void synchronize() {
        gpu.stager.checkOpen();
        gpu.stager.context.run(CudaApi.STREAM_SYNCHRONIZE, handle);
    }

    @Override
    public String toString() {
        return "CudaStream[0x" + Long.toHexString(handle) + " on " + gpu + "]";
    }
}
