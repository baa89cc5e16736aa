package io.rankwire.internal.collective.plan.schedule;

import org.jspecify.annotations.Nullable;

/**
 * One step of a schedule, on {@code count} units. A target may be the very same memory as an operand, and otherwise
 * does not overlap it.
 *
 * @param peer a rank of the communicator, other than this one; -1 for a local step or a group step
 * @param group what a step of the kind {@link Kind#GROUP} does
 */
public record Step(
        Kind kind,
        int peer,
        long count,
        Place target,
        Place left,
        Place right,
        @Nullable GroupStep group) {
    public Step(Kind kind, int peer, long count, Place target, Place left, Place right) {
        this(kind, peer, count, target, left, right, null);
    }

    public static Step of(GroupStep group) {
        return new Step(Kind.GROUP, -1, group.outputExtent(), group.output(), group.input(), Place.NONE, group);
    }

    /** Whether it involves other ranks, and so may end later than it is issued. */
    public boolean waits() {
        return peer >= 0 || group != null;
    }

    /** What a step does. */
    public enum Kind {
        /** Sends {@code left}. A count of zero is a message too. */
        SEND,
        /** {@code target = message} */
        RECEIVE,
        /** {@code target = message ∘ right}, combined as it arrives. */
        RECEIVE_AS_LEFT,
        /** {@code target = left ∘ message}, combined as it arrives. */
        RECEIVE_AS_RIGHT,
        /** {@code target = left} */
        COPY,
        /** {@code target = left ∘ right} */
        REDUCE,
        /** A {@link GroupStep}, which reads {@code left} and writes within {@code count} units of {@code target}. */
        GROUP
    }
}
