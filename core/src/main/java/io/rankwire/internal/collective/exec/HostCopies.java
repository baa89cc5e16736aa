package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Task;
import io.rankwire.spi.Transport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a collective on copies of its device memory: downloads the input, lets the plan run, and uploads what that wrote.
 * So the plan and the bits are those of host memory, whatever the other members have. With an {@link Overlap} the three go
 * side by side, and otherwise one after the other.
 */
public final class HostCopies implements Task {
    /** A span of the call. */
    public record Operand(Region region, long offset, long bytes) {
        boolean onDevice() {
            return region.device != null && bytes > 0;
        }
    }

    private enum Stage {
        /** Behind other calls. */
        QUEUED,
        AWAITING_DOWNLOAD,
        RUNNING,
        AWAITING_UPLOAD
    }

    private final Collectives collectives;
    private final Invocation call;
    private final BufferPool pool;
    private final Operand input;
    private final Operand output;
    private final long inputShift;
    private final List<Operand> buffers = new ArrayList<>(2);
    private PiecewiseCopy download = PiecewiseCopy.NOTHING;
    private PiecewiseCopy upload = PiecewiseCopy.NOTHING;
    private Stage stage = Stage.QUEUED;

    @Nullable
    Overlap overlap;

    /** In place, the input starts {@code inputShift} bytes after the output. A broadcast has its span as both. */
    public HostCopies(Collectives collectives, Invocation call, Operand input, Operand output, long inputShift) {
        this.collectives = collectives;
        this.call = call;
        this.pool = collectives.messenger.pool();
        this.input = input;
        this.output = output;
        this.inputShift = inputShift;
    }

    /** Points the call at its copies, and begins the download. On the thread of the call, whose work on the device they follow. */
    void open() {
        try {
            takeBuffers();
        } catch (OutOfMemoryError e) {
            collectives.abandon(call, "on rank " + collectives.self + ", " + e.getMessage(), e);
            return;
        }
        Collective collective = call.call.collective;
        boolean reads = collective != Collective.BCAST || call.call.root == collectives.self;
        boolean writes = collective == Collective.BCAST
                ? !reads
                : collective != Collective.EXCLUSIVE_SCAN || collectives.self > 0;
        if (reads && input.onDevice()) download = copyOf(input, call.input.address() + call.inputOffset, null);
        // The gaps between blocks are not the call's to write.
        if (writes && output.onDevice())
            upload = copyOf(output, call.output.address() + call.outputOffset, call.call.outputBlocks);
        // The switches take a vector whole, and an average in several steps looks at all of it first.
        boolean bySchedule = !call.plan.inNetwork && (call.mean == null || call.plan.combinesInOneStep);
        if (bySchedule && Math.max(input.bytes, output.bytes) > Device.CHUNK_BYTES)
            overlap = new Overlap(call, download, upload);
        download.open(false, pool);
        upload.open(true, pool);
        collectives.agenda.keepPolling(this);
    }

    /** Returns false if the plan can run. Otherwise this runs or finishes the call itself. */
    boolean holdsBack() {
        if (call.failure() != null) {
            collectives.finish(call);
            return true;
        }
        stage = overlap != null || download.isDone() ? Stage.RUNNING : Stage.AWAITING_DOWNLOAD;
        return stage == Stage.AWAITING_DOWNLOAD;
    }

    /** Once the plan has ended. Returns whether some of the upload is left, after which the call is finished again. */
    boolean isUnfinished() {
        stage = Stage.AWAITING_UPLOAD;
        if (call.failure() == null && !(download.isDone() && upload.isDone())) return true;
        call.copies = null;
        collectives.agenda.stopPolling(this);
        download.close();
        upload.close();
        for (Operand buffer : buffers) pool.give(buffer.region.address(), buffer.bytes);
        return false;
    }

    /** Whether it waits for the device, and not for other ranks alone. */
    boolean isCopying() {
        return !download.isDone() || upload.isBehind() || stage == Stage.AWAITING_UPLOAD;
    }

    /** After a failure the download goes on for as long as the plan does, whose matched transfers must end as they would on the host. */
    @Override
    public int advance() {
        boolean downloaded = download.step(StepProgress.ALL);
        boolean uploaded = call.failure() == null && upload.step(uploadable());
        RuntimeException cause = download.failure() != null ? download.failure() : upload.failure();
        if (cause != null && call.failure() == null)
            collectives.stepFailed(
                    call, new Failure(Failure.Kind.OTHER, -1, String.valueOf(cause.getMessage()), cause));
        if (downloaded && call.run != null) call.run.resume();

        boolean over =
                call.failure() != null || (download.isDone() && (stage != Stage.AWAITING_UPLOAD || upload.isDone()));
        if (over && stage == Stage.AWAITING_DOWNLOAD) collectives.run(call);
        else if (over && stage == Stage.AWAITING_UPLOAD) collectives.finish(call);
        else return downloaded || uploaded ? 1 : 0;
        return 1;
    }

    @Override
    public long arm() {
        return advance() > 0 ? 0 : isCopying() ? Device.POLL_NS : Transport.UNTIL_WOKEN;
    }

    /** Only whole chunks go early, since one that is begun would hold a pinned buffer and pass for a copy under way. */
    private long uploadable() {
        if (stage == Stage.AWAITING_UPLOAD && download.isDone()) return StepProgress.ALL;
        return overlap == null ? 0 : overlap.finalBytes() & -Device.CHUNK_BYTES;
    }

    private void takeBuffers() {
        if (call.call.inPlace && input.onDevice()) {
            call.input = call.output = take(Math.max(input.bytes, output.bytes));
            call.inputOffset = Math.max(0, inputShift);
            call.outputOffset = Math.max(0, -inputShift);
            return;
        }
        if (input.onDevice()) {
            call.input = take(input.bytes);
            call.inputOffset = 0;
        }
        if (output.onDevice()) {
            call.output = take(output.bytes);
            call.outputOffset = 0;
        }
    }

    private Region take(long bytes) {
        Region buffer = new RawRegion().at(pool.take(bytes));
        buffers.add(new Operand(buffer, 0, bytes));
        return buffer;
    }

    private PiecewiseCopy copyOf(Operand span, long address, @Nullable Partition blocks) {
        var copy = new PiecewiseCopy(span.region, span.offset, address);
        if (blocks == null) copy.add(address, span.bytes);
        int unitBytes = call.call.unitBytes;
        for (int block = 0; blocks != null && block < blocks.size(); block++)
            copy.add(address + blocks.offset(block) * unitBytes, blocks.count(block) * unitBytes);
        return copy.sorted();
    }
}
