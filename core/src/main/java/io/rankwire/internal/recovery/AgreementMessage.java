package io.rankwire.internal.recovery;

import java.nio.ByteBuffer;

/**
 * One message of an {@link Agreement}.
 *
 * @param to the receiver's id of the communicator
 * @param from the sender's
 * @param topic tells apart the series of agreements on one communicator
 * @param number of the agreement in its series
 */
record AgreementMessage(Kind kind, int to, int from, long topic, int number, ByteBuffer body) {
    private static final int HEADER_BYTES = 21;

    enum Kind {
        /** From a leader that has taken over, so that a member which has decided already says so. */
        ASK,
        /** To the leader: the contribution, the members known to be lost, and what an earlier leader proposed. */
        OFFER,
        PROPOSE,
        /** A proposal that its receiver forwards to the later members of its host. */
        PROPOSE_TO_HOST,
        /** The leader, and then its proposal. */
        FORWARD,
        ACCEPT,
        /** To a member that has accepted the proposal: that is the decision. */
        CONFIRM,
        DECIDE;

        boolean decides() {
            return this == CONFIRM || this == DECIDE;
        }
    }

    byte[] encode() {
        return ByteBuffer.allocate(HEADER_BYTES + body.remaining())
                .put((byte) kind.ordinal())
                .putInt(to)
                .putInt(from)
                .putLong(topic)
                .putInt(number)
                .put(body.duplicate())
                .array();
    }

    static AgreementMessage decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new AgreementMessage(
                Kind.values()[in.get()], in.getInt(), in.getInt(), in.getLong(), in.getInt(), in.slice());
    }
}
