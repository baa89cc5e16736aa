package io.rankwire.transport.netty;

import io.rankwire.internal.memory.Raw;

/**
 * The frames of a lane's stream, in the byte order of the processors.
 *
 * <pre>
 *  0                   4              8        16       24       32
 *  | kind and length   | acknowledged | word 0 | word 1 | word 2 | payload of length bytes
 * </pre>
 *
 * The kind is the top 8 bits of its field. The second field is the low 32 bits of how many bytes its sender has received.
 */
final class Frames {
    static final int KIND_AND_LENGTH = 0;
    static final int LENGTH_BITS = 24;
    static final int ACKNOWLEDGED = 4;
    static final int WORD0 = 8;
    static final int WORD1 = 16;
    static final int WORD2 = 24;
    static final int HEADER_BYTES = 32;

    /** A frame of the library's. */
    static final int DATA = 1;

    /** Bytes for the address in word 1, within the range that was exposed under the key in word 0. */
    static final int WRITE = 2;

    /** Asks for an acknowledgement at once. */
    static final int QUERY = 3;

    /** Only acknowledges. */
    static final int RECEIPT = 4;

    /** The last frame, after which no connection is to be made. Word 0 is {@link #CLOSING} or {@link #GIVEN_UP}. */
    static final int END = 5;

    static final int CLOSING = 0;
    static final int GIVEN_UP = 1;
    static final String GIVEN_UP_TEXT = "the peer has given up on this rank";

    /** The limit for {@link #DATA}: long enough to spread a system call's cost, short enough to stay in the cache.
     * With its header it fills four segments on loopback, where a nearly empty fifth would cost as much as a full one. */
    static final int MAX_DATA_BYTES = (256 << 10) - 256;

    /** The limit for {@link #WRITE}, and so for how long other frames wait behind one. */
    static final int MAX_WRITE_BYTES = 4 << 20;

    private Frames() {}

    static void putHeader(long address, int kind, int length, long received, long word0, long word1, long word2) {
        Raw.putInt(address + KIND_AND_LENGTH, kind << LENGTH_BITS | length);
        Raw.putInt(address + ACKNOWLEDGED, (int) received);
        Raw.putLong(address + WORD0, word0);
        Raw.putLong(address + WORD1, word1);
        Raw.putLong(address + WORD2, word2);
    }

    /** The longest payload of a kind, or -1 if there is no such kind. */
    static int limitOf(int kind) {
        return switch (kind) {
            case DATA -> MAX_DATA_BYTES;
            case WRITE -> MAX_WRITE_BYTES;
            case QUERY, RECEIPT, END -> 0;
            default -> -1;
        };
    }
}
