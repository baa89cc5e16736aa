package io.rankwire.internal.collective.plan.schedule;

/**
 * One step of a schedule, on {@code count} units. A target may be the very same memory as an operand, and otherwise
 * does not overlap it.
 *
 * @param peer a rank of the communicator, other than this one; -1 for a local step
 */
public record Step(Kind kind, int peer, long count, Place target, Place left, Place right) {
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
        REDUCE
    }
}
