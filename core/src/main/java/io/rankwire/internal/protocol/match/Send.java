package io.rankwire.internal.protocol.match;

import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.spi.Lane;
import org.jspecify.annotations.Nullable;

/** A message on its way out. */
public final class Send extends Transfer {
    /** Its place in the protocols. */
    public enum Stage {
        /** In its peer's backlog, with credit for an eager message. */
        EAGER,
        /** In the backlog, with its first piece gone. */
        EAGER_UNDER_WAY,
        /** In the backlog, for a request to send. */
        TO_REQUEST,
        /** Held back for want of credit, and not offered. */
        HELD,
        /** Requested or offered, and waiting for the answer. */
        REQUESTED,
        /** Matched. In its peer's streams until all of its part has been handed over. */
        CLEARED
    }

    public Stage stage = Stage.EAGER;
    public boolean synchronous;

    /** The next byte to hand over. */
    public long position;

    /** A pooled copy of the bytes, where the original may not be touched later, or else 0. */
    public long snapshot;

    /** The ordering's own state for it, made when it first goes other than eagerly, and kept for its reuse. */
    public @Nullable Object ticket;

    private long key;

    /** Makes it finish only once its receive has been posted. */
    public void synchronous() {
        synchronous = true;
    }

    @Override
    void prepared(int member) {
        key = Wire.key(context.channelAt(member), tag);
        synchronous = false;
        position = 0;
    }

    /** The key under which the receiver matches it. */
    public long key() {
        return collective ? key | Wire.key(Wire.COLLECTIVE_CHANNEL, 0) : key;
    }

    /**
     * Hands a lane its next piece, as {@link Lane#send} does. A copy from an arena that closes meanwhile does nothing,
     * so such a message's last piece goes through {@code scratch}, and leaves only if all copies took place.
     */
    public int handTo(Lane lane, long word0, long word1, long word2, long restBytes, RawRegion scratch) {
        long from = offset + position;
        int wanted = (int) Math.min(restBytes, 1 << 30);
        if (!region.closeable()) return lane.send(word0, word1, word2, region, from, wanted);
        if (wanted > Lane.WHOLE_BYTES)
            return lane.send(word0, word1, word2, region, from, (wanted - 1) & -Lane.CUT_BYTES);
        region.copyTo(from, scratch.address(), wanted);
        return region.alive() ? lane.send(word0, word1, word2, scratch, 0, wanted) : Lane.FULL;
    }

    @Override
    public String describe() {
        return callName() + where("to");
    }

    private String callName() {
        return call != null ? call : synchronous ? "sendSync" : "send";
    }

    @Override
    public Observer.@Nullable Facts facts() {
        return part ? null : new Observer.Facts(callName(), context.name(), member(), tag, bytes, "");
    }
}
