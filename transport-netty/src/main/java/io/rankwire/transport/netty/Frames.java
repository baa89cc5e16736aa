package io.rankwire.transport.netty;

import io.rankwire.internal.memory.Raw;

/**
 * The frames of a proved connection, in the byte order of the processors.
 *
 * <pre>
 *  0        4      8        16       24       32
 *  | length | kind | word 0 | word 1 | word 2 | payload of length bytes
 * </pre>
 */
final class Frames {
    static final int LENGTH = 0;
    static final int KIND = 4;
    static final int WORD0 = 8;
    static final int WORD1 = 16;
    static final int WORD2 = 24;
    static final int HEADER_BYTES = 32;

    /** A frame of the library's. */
    static final int DATA = 1;

    /** Bytes for the address in word 1, within the range that was exposed under the key in word 0. */
    static final int WRITE = 2;

    /** Asks for a {@link #RECEIPT} with the same word 0. */
    static final int QUERY = 3;

    static final int RECEIPT = 4;

    /** The limit for {@link #DATA}: long enough to spread a system call's cost, short enough to stay in the cache.
     * With its header it fills four segments on loopback, where a nearly empty fifth would cost as much as a full one. */
    static final int MAX_DATA_BYTES = (256 << 10) - 256;

    /** The limit for {@link #WRITE}, and so for how long other frames wait behind one. */
    static final int MAX_WRITE_BYTES = 4 << 20;

    private Frames() {}

    static void putHeader(long address, int kind, int length, long word0, long word1, long word2) {
        Raw.putInt(address + LENGTH, length);
        Raw.putInt(address + KIND, kind);
        Raw.putLong(address + WORD0, word0);
        Raw.putLong(address + WORD1, word1);
        Raw.putLong(address + WORD2, word2);
    }

    /** The longest payload of a kind, or -1 if there is no such kind. */
    static int limitOf(int kind) {
        return switch (kind) {
            case DATA -> MAX_DATA_BYTES;
            case WRITE -> MAX_WRITE_BYTES;
            case QUERY, RECEIPT -> 0;
            default -> -1;
        };
    }
}
