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
        /** Up the tree: the members known to be lost, and the contributions of the sender's subtree. */
        TREE_OFFER,
        /** Down the tree: the members known to be lost, and the proposal. */
        TREE_PROPOSE,
        /** Up the tree: the sender's subtree has accepted. */
        TREE_ACCEPT,
        /** To a child that is late: it must say so if it has decided, or has left the tree. */
        TREE_REMIND,
        /** From a member that has left the tree: so must the receiver, or say that it has decided. */
        ASK,
        /** To the leader: the contribution, the members known to be lost, and what an earlier leader proposed. */
        OFFER,
        PROPOSE,
        ACCEPT,
        /** To a member that has accepted the sender's proposal: that is the decision. */
        CONFIRM,
        DECIDE;

        boolean isOfTree() {
            return ordinal() <= TREE_REMIND.ordinal();
        }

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
