package io.rankwire.internal.transport.shm;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Staging;

/**
 * Where things lie in a host's shared memory. After one page that identifies it, each rank has a block:
 *
 * <pre>
 * 0      asleep     set by the rank before it sleeps, cleared by whoever wakes it
 * 128    semaphore  the doorbell
 * 256    knocks     a bit for each sender that wrote to a ring which the rank was not watching
 * 4096   rings      one from each sender:   0 head         cells consumed; written by the reader
 *                                         128 watched      whether the reader polls this ring; written by the reader
 *                                         136 room wanted  set by a writer before it sleeps
 *                                         192 gate         for the sender's single copies; see CopyGate
 *                                         256 cells        see RingWriter
 *        slots      the rank's pool for longer payloads, whichever peer they go to
 *        segment    for group steps
 * </pre>
 *
 * Words with different writers lie 128 bytes apart, because processors fetch cache lines in pairs. Each pair has a ring
 * of its own so that a sender that is killed or stopped in mid-frame holds up no other; a ring's pages exist only once
 * it is used.
 */
final class Layout {
    static final int MAX_RANKS = 16_384;

    static final int ASLEEP = 0;
    static final int SEMAPHORE = 128;
    static final int KNOCKS = 256;

    static final int HEAD = 0;
    static final int WATCHED = 128;
    static final int ROOM_WANTED = 136;
    static final int GATE = 192;
    static final int CELLS = 256;

    private static final int PAGE = 4096;

    final int ranks;
    final int cells;
    final int slots;
    final int slotBytes;
    final Staging staging;
    final int controlBlocks;
    private final long ringStride;
    private final long slotsOffset;
    private final long segmentOffset;
    private final long blockBytes;

    /** {@code reserved} says that all its pages exist from the start. */
    Layout(int ranks, boolean reserved, Staging staging) {
        this.staging = staging;
        slotBytes = staging.pieceBytes();
        controlBlocks = CommonMemory.controlBlocks(ranks, reserved);
        this.ranks = ranks;
        cells = ranks <= 4 ? 1024 : ranks <= 32 ? 256 : 64;
        slots = staging.lapBytes(ranks) / slotBytes;
        ringStride = CELLS + (long) (cells + largestRecord()) * Raw.CACHE_LINE;
        slotsOffset = Raw.align(PAGE + ranks * ringStride, PAGE);
        segmentOffset = slotsOffset + (long) slots * slotBytes;
        blockBytes = segmentOffset + CommonMemory.segmentBytes(ranks, controlBlocks, staging);
    }

    /** In cells. */
    int largestRecord() {
        return Math.min(cells / 8, 66);
    }

    long bytes() {
        return PAGE + ranks * blockBytes;
    }

    long block(int rank) {
        return PAGE + rank * blockBytes;
    }

    long ring(int sender, int receiver) {
        return block(receiver) + PAGE + sender * ringStride;
    }

    long slots(int rank) {
        return block(rank) + slotsOffset;
    }

    long segment(int rank) {
        return block(rank) + segmentOffset;
    }
}
