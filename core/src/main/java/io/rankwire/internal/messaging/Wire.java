package io.rankwire.internal.messaging;

/**
 * The frames of the protocol. The first header word is:
 *
 * <pre>
 * bits 0-4 kind   5-24 label   25-48 size of an eager message, or 1 if an announcer is not waiting
 * 49-63 count of envelopes sent to this peer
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
 * CLAIMED    send id                  a probe has set it aside, so it counts as matched
 * OFFER      key         signature    size, send id, label, flags: a held send, which the receiver need not keep
 * DECLINE    send id     1 to have it offered again
 * WANT       key, perhaps of any tag: offer the first held send that fits
 * FIRST      send id                  this offered send has become the first held one of its channel
 * RESUME                              no send is held any more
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
    static final int CLAIMED = 15;
    static final int OFFER = 16;
    static final int DECLINE = 17;
    static final int WANT = 18;
    static final int FIRST = 19;
    static final int RESUME = 20;

    static final int MAX_EAGER_BYTES = (1 << 24) - 1;
    static final int ANNOUNCE_BYTES = 32;
    static final int CLEAR_KEYS_OFFSET = 24;

    static final int OFFER_SIZE = 0;
    static final int OFFER_ID = 8;
    static final int OFFER_LABEL = 16;
    static final int OFFER_FLAGS = 24;
    static final int OFFER_BYTES = 32;

    /** The flags of an offer: no earlier send of its channel is held; its sender is not waiting. */
    static final int FIRST_OF_CHANNEL = 1;

    static final int SENDER_AWAY = 2;

    private static final int SEQUENCE_SHIFT = 49;

    private Wire() {}

    static long envelope(int kind, int label, long eagerBytes, long sequence) {
        return kind | (long) label << 5 | eagerBytes << 25 | sequence << SEQUENCE_SHIFT;
    }

    /** Whether a frame besides an envelope could end a wait while neither end has a matched transfer to show for it. */
    static boolean isCountedControl(int kind) {
        return kind == CLEAR || kind == WITHDRAW || kind == WITHDRAWN || kind == NOTICE || kind >= CLAIMED;
    }

    static int kind(long word0) {
        return (int) word0 & 31;
    }

    static int label(long word0) {
        return ((int) word0 >>> 5) & Transfer.LABEL_MASK;
    }

    static int eagerBytes(long word0) {
        return (int) (word0 >>> 25) & MAX_EAGER_BYTES;
    }

    static boolean hasSequence(long word0, long sequence) {
        return (word0 ^ sequence << SEQUENCE_SHIFT) >>> SEQUENCE_SHIFT == 0;
    }

    static long key(int channel, int tag) {
        return (long) channel << 32 | Integer.toUnsignedLong(tag);
    }

    /** The key under which a receive of any tag waits for this one's messages. */
    static long anyTag(long key) {
        return key(channel(key), Transfer.ANY);
    }

    static boolean isCollective(long key) {
        return (channel(key) & Context.COLLECTIVE_CHANNEL) != 0;
    }

    static int channel(long key) {
        return (int) (key >>> 32);
    }

    static int tag(long key) {
        return (int) key;
    }
}
