package io.rankwire.internal.window;

import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Task;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.spi.RemoteMemory;
import org.jspecify.annotations.Nullable;

/** A put or a get that the lane's device carries out, with no help from the target. */
final class DeviceMove extends Operation implements Task, RemoteMemory.Completion {
    /** Where a target's memory is, for a device. */
    record Exposure(int rank, RemoteMemory memory, long address, long key) {}

    private final Agenda agenda;
    private final Messenger messenger;
    private final Exposure exposure;
    private final Range local;
    private final long offset;
    private final boolean write;
    private long started;
    private long moved;
    private boolean unreachable;

    DeviceMove(Agenda agenda, Messenger messenger, Exposure exposure, Range local, long offset, boolean write) {
        this.agenda = agenda;
        this.messenger = messenger;
        this.exposure = exposure;
        this.local = local;
        this.offset = offset;
        this.write = write;
    }

    /** Whether the device could not have the local memory, so that messages must do it over. Ask once it is done. */
    boolean wasRefused() {
        return unreachable && failure() == null;
    }

    @Override
    public int advance() {
        // No completion comes after either.
        Failure end = messenger.transportsClosed() ? Failure.JOB_CLOSED : messenger.departureOf(exposure.rank);
        int work = 0;
        while (end == null && hasMore()) {
            RemoteMemory memory = exposure.memory;
            long from = local.offset() + started;
            long rest = local.bytes() - started;
            long remote = exposure.address + offset + started;
            long piece = write
                    ? memory.write(local.region(), from, rest, remote, exposure.key, this)
                    : memory.read(local.region(), from, rest, remote, exposure.key, this);
            unreachable = piece == RemoteMemory.UNREACHABLE;
            if (piece <= 0) break;
            started += piece;
            work++;
        }
        if (end == null && (hasMore() || moved < started)) return work;
        if (end != null) noteFailure(end);
        agenda.stopPolling(this);
        agenda.finish(this);
        return 1;
    }

    @Override
    public void moved(RemoteMemory memory, long bytes, @Nullable String error) {
        moved += bytes;
        if (error != null) noteFailure(new Failure(Failure.Kind.OTHER, -1, error));
    }

    @Override
    public String describe() {
        return write ? "a remote write" : "a remote read";
    }

    private boolean hasMore() {
        return started < local.bytes() && !unreachable && failure() == null && !agenda.isClosing();
    }
}
