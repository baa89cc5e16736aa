package io.rankwire.internal.messaging;

import org.jspecify.annotations.Nullable;

/** A message on its way out. */
public final class Send extends Transfer {
    /** Its place in the protocol. */
    enum Stage {
        /** In its peer's backlog, with credit for an eager message. */
        EAGER,
        /** In the backlog, with its first piece gone. */
        EAGER_UNDER_WAY,
        /** In the backlog, to be announced. */
        UNANNOUNCED,
        /** Among its peer's {@link HeldSends}, and not offered. */
        HELD,
        /** Announced, or offered if it still has a {@link #hold}. */
        ANNOUNCED,
        /** Matched. In its peer's streams until all of its part has been handed over. */
        CLEARED
    }

    Stage stage = Stage.EAGER;
    long key;
    boolean synchronous;
    boolean withdrawing;

    /** Whether it uses up one of the announcements that its peer has to keep. */
    boolean charged;

    /** Whether it is known that a probe has set it aside. */
    boolean claimed;

    HeldSends.@Nullable Hold hold;

    /** What a call of {@code cancel} waits for. */
    @Nullable
    Withdrawal withdrawal;

    Failure withdrawalCause = Failure.CANCELLED;

    /** The next byte to hand over, and the end of those that are wanted. */
    long position;

    long limit;

    /** Bytes of remote writes that have not completed. */
    long writing;

    boolean awaitsRead;
    boolean streaming;
    long exposureKey;

    /** The receiver's key for each rail; valid while {@link #remoteAddress} is not 0. */
    long[] remoteKeys = NO_KEYS;

    /** A pooled copy of the bytes, where the original may not be touched later, or else 0. */
    long snapshot;

    /** Makes it finish only once its receive has been posted. */
    public void synchronous() {
        synchronous = true;
    }

    @Override
    void prepared(int member) {
        key = Wire.key(context.channelAt(member), tag);
        synchronous = false;
        withdrawing = false;
        claimed = false;
        position = 0;
    }

    /** Whether the receiver has been asked to forget it because of a failure. */
    boolean isRecalled() {
        return withdrawing && withdrawalCause.kind() != Failure.Kind.CANCELLED;
    }

    /** The key under which the receiver matches it. */
    long key() {
        return collective ? key | Wire.key(Context.COLLECTIVE_CHANNEL, 0) : key;
    }

    @Override
    public String describe() {
        return (synchronous ? "sendSync" : "send") + where("to");
    }

    @Override
    public Observer.Facts facts() {
        return new Observer.Facts(synchronous ? "sendSync" : "send", context.name(), member(), tag, bytes, "");
    }
}
