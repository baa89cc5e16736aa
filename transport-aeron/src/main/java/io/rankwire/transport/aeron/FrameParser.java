package io.rankwire.transport.aeron;

import io.rankwire.internal.memory.Raw;
import io.rankwire.spi.FrameSink;
import java.lang.foreign.ValueLayout;
import java.security.MessageDigest;

/**
 * Reads the frames of one incoming stream. Each is one Aeron fragment, with its kind in the header's reserved value.
 *
 * <pre>
 *  0        8        16       24
 *  | word 0 | word 1 | word 2 | payload, to the end of the fragment
 * </pre>
 */
final class FrameParser {
    static final int HEADER_BYTES = 24;

    /** Comes first, with the sender's proof as its payload. */
    static final int HELLO = 1;

    /** A frame of the library's. */
    static final int DATA = 2;

    /** Asks for a {@link #RECEIPT} with the same word 0. */
    static final int QUERY = 3;

    static final int RECEIPT = 4;

    /** Says that its sender has given up on the receiver. */
    static final int END = 5;

    private final int peer;
    private final byte[] proof;
    private boolean proved;

    /** Drops the library's frames from now on. */
    boolean muted;

    /** Whether it has dropped one. */
    boolean dropped;

    /** Whether the peer has sent {@link #END}. */
    boolean ended;

    /** Set for good by a frame that makes no sense. */
    boolean damaged;

    /** The number in the peer's last query, and in its last receipt. */
    long queried;

    long receipted;

    FrameParser(int peer, byte[] proof) {
        this.peer = peer;
        this.proof = proof;
    }

    /** Returns whether more frames are welcome. */
    boolean parse(long kind, long address, int length, FrameSink sink) {
        int bytes = length - HEADER_BYTES;
        long payload = address + HEADER_BYTES;
        if (damaged || bytes < 0) {
            damaged = true;
        } else if (!proved) {
            proved = kind == HELLO
                    && MessageDigest.isEqual(
                            proof, Raw.ALL.asSlice(payload, bytes).toArray(ValueLayout.JAVA_BYTE));
            damaged = !proved;
        } else if (kind == DATA) {
            dropped = muted;
            return muted
                    || sink.onFrame(
                            peer,
                            Raw.getLong(address),
                            Raw.getLong(address + 8),
                            Raw.getLong(address + 16),
                            payload,
                            bytes);
        } else if (kind == QUERY) {
            queried = Raw.getLong(address);
        } else if (kind == RECEIPT) {
            receipted = Raw.getLong(address);
        } else if (kind == END) {
            ended = true;
        } else {
            damaged = true;
        }
        return true;
    }
}
