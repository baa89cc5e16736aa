package io.rankwire.internal.messaging;

/**
 * The frames of the protocol. The first header word is:
 *
 * <pre>
 * bits 0-3 kind   4-23 label   24-47 size of an eager message, or 1 if an announcer is not waiting
 * 48-63 count of envelopes sent to this peer
 * </pre>
 *
 * The label and the signature belong to the layer above. A <em>key</em> is the receiver's channel (32 bits) and the tag.
 *
 * <pre>
 * kind       word 1      word 2       payload
 * EAGER      key         signature    the message's first piece
 * MORE                                its next piece
 * ANNOUNCE   key         signature    size, send id, address or 0, remote key
 * CLEAR      send id     receive id   from, limit, address or 0, a remote key for each rail
 * DATA       receive id  offset       a piece of [from, limit)
 * WROTE      receive id  bytes        so many of them were written remotely
 * SPOILED    receive id  bytes        so many will not come; id 0 is the eager message under way
 * READ       send id                  the receiver has read [0, from) remotely
 * WITHDRAW   send id     1 after a failure: forget it if it is unmatched, though with 1 only on hearing of that
 * WITHDRAWN  send id     1 if the receiver closed the communicator, 0 if it was asked
 * CREDIT     bytes
 * NOTICE     context id  word         for the layer above
 * QUERY      context id  word         the same, from a stalled rank
 * GOODBYE    lanes that say it        1 to ask for a FAREWELL
 * FAREWELL                            this rank will not touch the other's memory again
 * </pre>
 *
 * Only DATA, WROTE and GOODBYE travel on a pair's further rails, so envelopes stay in order.
 */
final class Wire {
    static final int EAGER = 0;
    static final int MORE = 1;
    static final int ANNOUNCE = 2;
    static final int CLEAR = 3;
    static final int DATA = 4;
    static final int WROTE = 5;
    static final int SPOILED = 6;
    static final int READ = 7;
    static final int WITHDRAW = 8;
    static final int WITHDRAWN = 9;
    static final int CREDIT = 10;
    static final int NOTICE = 11;
    static final int GOODBYE = 12;
    static final int FAREWELL = 13;
    static final int QUERY = 14;

    static final int MAX_EAGER_BYTES = (1 << 24) - 1;
    static final int ANNOUNCE_BYTES = 32;
    static final int CLEAR_KEYS_OFFSET = 24;

    private Wire() {}

    static long envelope(int kind, int label, long eagerBytes, long sequence) {
        return kind | (long) label << 4 | eagerBytes << 24 | sequence << 48;
    }

    /** Whether a frame besides an envelope could end a wait while neither end has a matched transfer to show for it. */
    static boolean isCountedControl(int kind) {
        return kind == CLEAR || kind == WITHDRAW || kind == WITHDRAWN || kind == NOTICE;
    }

    static int kind(long word0) {
        return (int) word0 & 15;
    }

    static int label(long word0) {
        return ((int) word0 >>> 4) & Transfer.LABEL_MASK;
    }

    static int eagerBytes(long word0) {
        return (int) (word0 >>> 24) & MAX_EAGER_BYTES;
    }

    static boolean hasSequence(long word0, long sequence) {
        return (char) (word0 >>> 48) == (char) sequence;
    }

    static long key(int channel, int tag) {
        return (long) channel << 32 | Integer.toUnsignedLong(tag);
    }

    static int channel(long key) {
        return (int) (key >>> 32);
    }

    static int tag(long key) {
        return (int) key;
    }
}
