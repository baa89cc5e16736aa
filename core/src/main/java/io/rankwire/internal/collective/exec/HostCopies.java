package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.PiecedRegion;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Relay;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Task;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a collective on copies of its device memory: downloads the input, lets the plan run, and uploads what that wrote.
 * So the plan and the bits are those of host memory, whatever the other members have.
 */
public final class HostCopies implements Task {
    /** A span of the call. */
    public record Operand(Region region, long offset, long bytes) {
        boolean onDevice() {
            return region.device != null && bytes > 0;
        }
    }

    private final Collectives collectives;
    private final Invocation call;
    private final BufferPool pool;
    private final Operand input;
    private final Operand output;
    private final long inputShift;
    private final List<Operand> buffers = new ArrayList<>(2);
    private @Nullable Relay download;
    private @Nullable Relay upload;

    /** The one of the two that is under way. */
    private @Nullable Relay running;

    /** In place, the input starts {@code inputShift} bytes after the output. A broadcast has its span as both. */
    public HostCopies(Collectives collectives, Invocation call, Operand input, Operand output, long inputShift) {
        this.collectives = collectives;
        this.call = call;
        this.pool = collectives.messenger.pool();
        this.input = input;
        this.output = output;
        this.inputShift = inputShift;
    }

    /** Points the call at its copies. On the thread of the call, whose work on the device they follow. */
    void open() {
        try {
            if (call.call.inPlace && input.onDevice()) {
                call.input = call.output = take(Math.max(input.bytes, output.bytes));
                call.inputOffset = Math.max(0, inputShift);
                call.outputOffset = Math.max(0, -inputShift);
            } else {
                if (input.onDevice()) {
                    call.input = take(input.bytes);
                    call.inputOffset = 0;
                }
                if (output.onDevice()) {
                    call.output = take(output.bytes);
                    call.outputOffset = 0;
                }
            }
        } catch (OutOfMemoryError e) {
            collectives.abandon(call, "on rank " + collectives.self + ", " + e.getMessage(), e);
            return;
        }
        Collective collective = call.call.collective;
        boolean reads = collective != Collective.BCAST || call.call.root == collectives.self;
        boolean writes = collective == Collective.BCAST
                ? !reads
                : collective != Collective.EXCLUSIVE_SCAN || collectives.self > 0;
        if (reads && input.onDevice())
            download = new Relay(input.region, input.offset, call.input, call.inputOffset, input.bytes, pool);
        if (writes && output.onDevice()) upload = uploadOfBlocks(call.call.outputBlocks);
    }

    /** Returns false once the plan can run. Until then, this runs or finishes the call itself. */
    boolean download() {
        if (call.failure() == null) return begin(download);
        collectives.finish(call);
        return true;
    }

    /** Returns whether an upload has begun, after which the call is finished again. */
    boolean upload() {
        if (call.failure() == null && begin(upload)) return true;
        release();
        return false;
    }

    boolean isCopying() {
        return running != null;
    }

    @Override
    public int advance() {
        Relay relay = running;
        if (relay == null) return 0;
        boolean worked = call.failure() == null && relay.step();
        RuntimeException cause = relay.failure();
        if (cause != null && call.failure() == null)
            collectives.stepFailed(
                    call, new Failure(Failure.Kind.OTHER, -1, String.valueOf(cause.getMessage()), cause));
        if (call.failure() == null && !relay.isDone()) return worked ? 1 : 0;

        running = null;
        collectives.agenda.stopPolling(this);
        relay.close();
        boolean downloaded = relay.equals(download);
        if (downloaded) download = null;
        else upload = null;
        if (downloaded && call.failure() == null) collectives.run(call);
        else collectives.finish(call);
        return 1;
    }

    @Override
    public long arm() {
        return Device.POLL_NS;
    }

    private boolean begin(@Nullable Relay relay) {
        running = relay;
        if (relay != null) collectives.agenda.keepPolling(this);
        return relay != null;
    }

    /** The gaps between blocks are not the call's to write. */
    private Relay uploadOfBlocks(@Nullable Partition blocks) {
        if (blocks == null)
            return new Relay(call.output, call.outputOffset, output.region, output.offset, output.bytes, pool);
        var from = new PiecedRegion.Builder(blocks.size());
        var to = new PiecedRegion.Builder(blocks.size());
        for (int block = 0; block < blocks.size(); block++) {
            long start = blocks.offset(block) * call.call.unitBytes;
            long bytes = blocks.count(block) * call.call.unitBytes;
            from.add(call.output, call.outputOffset + start, bytes);
            to.add(output.region, output.offset + start, bytes);
        }
        return new Relay(from.build(), from.offset(), to.build(), to.offset(), to.bytes(), pool);
    }

    private Region take(long bytes) {
        Region buffer = new RawRegion().at(pool.take(bytes));
        buffers.add(new Operand(buffer, 0, bytes));
        return buffer;
    }

    private void release() {
        call.copies = null;
        if (download != null) download.close();
        if (upload != null) upload.close();
        for (Operand buffer : buffers) pool.give(buffer.region.address(), buffer.bytes);
    }
}
