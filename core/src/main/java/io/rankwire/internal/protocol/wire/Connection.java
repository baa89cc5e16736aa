package io.rankwire.internal.protocol.wire;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Pump;
import io.rankwire.internal.transport.endpoint.Endpoint;
import io.rankwire.internal.transport.endpoint.Rail;
import io.rankwire.spi.LaneCost;
import org.jspecify.annotations.Nullable;

/** What all protocols share of one peer: its rails, its counts, and whether it is still there. */
public final class Connection extends Pump {
    public final int rank;
    public final Rail[] rails;

    /** The rail for envelopes and control frames. */
    public final Rail main;

    public final LaneCost cost;

    /** Where the payload of a control frame is put together. All connections have the same. */
    public final RawRegion scratch;

    private final Agenda agenda;

    /** Set once it is gone. */
    public @Nullable Failure departure;

    /** Whether it has broken the protocol, after which its frames are ignored. */
    public boolean babbling;

    /** These number the envelopes, and show whether a frame that could end a wait is in flight. */
    public long envelopesSent;

    public long envelopesReceived;
    public long controlsSent;
    public long controlsReceived;

    /** Messages that were matched from an offer, and so had no envelope. */
    public long offersGiven;

    public long offersTaken;
    public long bytesReceived;

    Connection(Endpoint endpoint, Agenda agenda, RawRegion scratch) {
        this.rank = endpoint.id;
        this.rails = endpoint.rails;
        this.main = rails[0];
        this.cost = endpoint.cost;
        this.agenda = agenda;
        this.scratch = scratch;
    }

    /** Sends a control frame on the main rail. It needs no credit, and waits only for room. */
    public void control(int kind, long word1, long word2) {
        control(main, kind, word1, word2, 0);
    }

    /** Sends a control frame whose payload is the first {@code bytes} of {@link #scratch}. */
    public void control(Rail rail, int kind, long word1, long word2, int bytes) {
        if (Wire.isCountedControl(kind)) controlsSent++;
        if (departure == null && !rail.control(kind, word1, word2, scratch, bytes)) agenda.keepPumping(this);
    }

    public void putScratch(int offset, long value) {
        Raw.putLong(scratch.address() + offset, value);
    }

    /** Sends the control frames that wait. Whoever pushes data calls it first, so that they are never starved. */
    @Override
    public int pump() {
        int work = 0;
        for (Rail rail : rails) work += rail.flush();
        return work;
    }

    /** Whether control frames wait for room. */
    @Override
    public boolean hasWork() {
        for (Rail rail : rails) {
            if (!rail.isFlushed()) return true;
        }
        return false;
    }
}
