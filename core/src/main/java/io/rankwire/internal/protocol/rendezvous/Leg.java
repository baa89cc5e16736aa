package io.rankwire.internal.protocol.rendezvous;

import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.transport.endpoint.Rail;
import io.rankwire.spi.RemoteMemory;
import org.jspecify.annotations.Nullable;

/** One end of a rendezvous. It hears of its own remote reads or writes. */
abstract class Leg implements RemoteMemory.Completion {
    static final long[] NO_KEYS = {};

    /** Its id in frames, or 0 outside a rendezvous. */
    long id;

    /** The other end's id. */
    long remoteId;

    /** Where the other end's bytes lie, or 0 if they may not be reached. */
    long remoteAddress;

    /** Whether the other end may reach this one's memory. */
    boolean exposed;

    abstract Transfer transfer();

    /** The rail's remote memory, if it may be used on a transfer's memory and pays for so many bytes. */
    static @Nullable RemoteMemory reachable(Rail rail, Transfer transfer, long bytes) {
        if (bytes == 0 || transfer.owner != null || !transfer.region.alive()) return null;
        if (rail.lane().takesArrays() ? !Regions.isPlain(transfer.region) : transfer.region.address() == 0) return null;
        RemoteMemory memory = rail.remoteMemory();
        return memory != null && bytes >= memory.worthwhileBytes() ? memory : null;
    }
}
