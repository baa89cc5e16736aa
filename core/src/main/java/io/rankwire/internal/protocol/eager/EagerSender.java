package io.rankwire.internal.protocol.eager;

import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.spi.Lane;

/** Sends a message behind its envelope, in as many pieces as the lane likes. The caller has paid its credit. */
public final class EagerSender {
    /** Pieces for one peer in one pass, so that sending and receiving take turns while their data is in the cache. */
    private static final int PIECES_PER_PASS = 4;

    private final Agenda agenda;
    private final BufferPool pool;

    public EagerSender(Agenda agenda, BufferPool pool) {
        this.agenda = agenda;
        this.pool = pool;
    }

    /** Sends a message of up to {@link Lane#WHOLE_BYTES}, or returns false if the lane is full. */
    public static boolean sendWhole(Connection to, long key, int label, Region region, long offset, int bytes) {
        long word0 = Wire.envelope(Wire.EAGER, label, bytes, to.envelopesSent);
        if (to.main.lane().send(word0, key, 0, region, offset, bytes) == Lane.FULL) return false;
        to.envelopesSent++;
        to.main.bytesSent += bytes;
        return true;
    }

    /** Hands some of a send to the lane, and returns the number of frames. */
    public int push(Connection to, Send send) {
        Lane lane = to.main.lane();
        int frames = 0;
        if (send.stage == Send.Stage.EAGER) {
            long word0 = Wire.envelope(Wire.EAGER, send.label, send.bytes, to.envelopesSent);
            // Dropping a message that cannot be read would give its receive the one behind it.
            int taken = send.region.alive()
                    ? send.handTo(lane, word0, send.key(), send.signature, send.bytes, to.scratch)
                    : lane.send(word0, send.key(), send.signature, to.scratch, 0, 0);
            if (taken == Lane.FULL) return 0;
            send.envelope = ++to.envelopesSent;
            to.main.bytesSent += send.bytes;
            send.stage = Send.Stage.EAGER_UNDER_WAY;
            send.position = taken;
            frames++;
        }
        for (; send.position < send.bytes && frames < PIECES_PER_PASS; frames++) {
            long rest = send.bytes - send.position;
            boolean alive = send.region.alive();
            int taken = alive
                    ? send.handTo(lane, Wire.MORE, 0, 0, rest, to.scratch)
                    : lane.send(Wire.FAILED, 0, rest, to.scratch, 0, 0);
            if (taken == Lane.FULL) break;
            send.position += alive ? taken : rest;
        }
        return frames;
    }

    /** Ends a send whose last piece has left. */
    public void finish(Send send) {
        if (!send.region.alive()) send.fail(Failure.MEMORY_CLOSED);
        releaseSnapshot(send);
        agenda.finish(send);
    }

    /** Later sends queue behind this one, so it must be able to go on while the owner of its memory is away. */
    public void takeSnapshot(Send send) {
        send.snapshot = pool.take(send.bytes);
        send.region.copyTo(send.offset, send.snapshot, send.bytes);
        if (!send.region.alive()) return; // It is not touched again, and fails on both ends.
        send.region = new RawRegion().at(send.snapshot);
        send.offset = 0;
    }

    public void releaseSnapshot(Send send) {
        if (send.snapshot != 0) pool.give(send.snapshot, send.bytes);
        send.snapshot = 0;
    }
}
