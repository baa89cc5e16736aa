package io.rankwire.internal.protocol.wire;

/**
 * The frames of the protocol. The first header word is:
 *
 * <pre>
 * bits 0-4 kind   5-24 label   25-48 size of an eager message, or 1 if the sender of a request is not waiting
 * 49-63 count of envelopes sent to this peer
 * </pre>
 *
 * The label and the signature belong to the layer above. A <em>key</em> is the receiver's channel (32 bits) and the tag.
 *
 * <pre>
 * kind       word 1      word 2       payload
 * EAGER      key         signature    the message's first piece
 * MORE                                its next piece
 * REQUEST_TO_SEND
 *            key         signature    size, send id, address or 0, remote key
 * CLEAR_TO_SEND
 *            send id     receive id   from, limit, address or 0, a remote key for each rail
 * GRANT      send id     end          a receiver whose from was PACED has room for the bytes before this
 * DATA       receive id  offset       a piece of [from, limit)
 * WROTE      receive id  bytes        so many of them were written remotely
 * FAILED     receive id  bytes        so many will not come; id 0 is the eager message under way
 * READ       send id                  the receiver has read [0, from) remotely
 * WITHDRAW   send id     1 after a failure: forget it if it is unmatched, though with 1 only on hearing of that
 * WITHDRAWN  send id                  as asked, or else because the receiver closed the communicator
 * CLAIMED    send id                  a probe has set it aside, so it counts as matched
 * OFFER      key         signature    size, send id, label, flags: a held send, which the receiver need not keep
 * DECLINE    send id     1 to have it offered again
 * WANT       key, perhaps of any tag: offer the first held send that fits
 * FIRST      send id                  this offered send has become the first held one of its channel
 * RESUME                              no send is held any more
 * CREDIT     bytes                    of messages that have been received
 * BORROW     bytes                    the cost of a message that the sender's window is too small for
 * LOAN       bytes                    by which the window grows; 0 refuses
 * RECLAIM                             give back what was lent and is not in use
 * REPAYMENT  bytes                    by which the window shrinks
 * NOTICE     context id  word         for the layer above
 * QUERY      context id  word         the same, from a stalled rank
 * GOODBYE    lanes that say it        1 to ask for a FAREWELL
 * FAREWELL                            this rank will not touch the other's memory again
 * </pre>
 *
 * Only DATA, WROTE and GOODBYE travel on a pair's further rails, so envelopes stay in order.
 */
public final class Wire {
    public static final int EAGER = 0;
    public static final int MORE = 1;
    public static final int REQUEST_TO_SEND = 2;
    public static final int CLEAR_TO_SEND = 3;
    public static final int DATA = 4;
    public static final int WROTE = 5;
    public static final int FAILED = 6;
    public static final int READ = 7;
    public static final int WITHDRAW = 8;
    public static final int WITHDRAWN = 9;
    public static final int CREDIT = 10;
    public static final int NOTICE = 11;
    public static final int GOODBYE = 12;
    public static final int FAREWELL = 13;
    public static final int QUERY = 14;
    public static final int CLAIMED = 15;
    public static final int OFFER = 16;
    public static final int DECLINE = 17;
    public static final int WANT = 18;
    public static final int FIRST = 19;
    public static final int RESUME = 20;
    public static final int BORROW = 21;
    public static final int LOAN = 22;
    public static final int RECLAIM = 23;
    public static final int REPAYMENT = 24;
    public static final int GRANT = 25;

    /** As a tag or a source. */
    public static final int ANY = -1;

    public static final int LABEL_MASK = (1 << 20) - 1;

    /** The bit that sets a context's channel for collectives apart from that for users' messages. */
    public static final int COLLECTIVE_CHANNEL = 1;

    public static final int MAX_EAGER_BYTES = (1 << 24) - 1;
    public static final int REQUEST_SIZE = 0;
    public static final int REQUEST_ID = 8;
    public static final int REQUEST_ADDRESS = 16;
    public static final int REQUEST_KEY = 24;
    public static final int REQUEST_BYTES = 32;

    public static final int CLEAR_FROM = 0;
    public static final int CLEAR_LIMIT = 8;
    public static final int CLEAR_ADDRESS = 16;
    public static final int CLEAR_KEYS = 24;

    /** As from, by a receiver of device memory: from 0, and past the first window only as granted. */
    public static final long PACED = -1;

    public static final int OFFER_SIZE = 0;
    public static final int OFFER_ID = 8;
    public static final int OFFER_LABEL = 16;
    public static final int OFFER_FLAGS = 24;
    public static final int OFFER_BYTES = 32;

    /** The flags of an offer: no earlier send of its channel is held; its sender is not waiting. */
    public static final int FIRST_OF_CHANNEL = 1;

    public static final int SENDER_AWAY = 2;

    private static final int SEQUENCE_SHIFT = 49;

    private Wire() {}

    public static long envelope(int kind, int label, long eagerBytes, long sequence) {
        return kind | (long) label << 5 | eagerBytes << 25 | sequence << SEQUENCE_SHIFT;
    }

    /** Whether a frame besides an envelope could end a wait while neither end has a matched transfer to show for it. */
    public static boolean isCountedControl(int kind) {
        return kind == CLEAR_TO_SEND
                || kind == CREDIT
                || kind == WITHDRAW
                || kind == WITHDRAWN
                || kind == NOTICE
                || kind >= CLAIMED;
    }

    public static int kind(long word0) {
        return (int) word0 & 31;
    }

    public static int label(long word0) {
        return ((int) word0 >>> 5) & LABEL_MASK;
    }

    public static int eagerBytes(long word0) {
        return (int) (word0 >>> 25) & MAX_EAGER_BYTES;
    }

    public static boolean hasSequence(long word0, long sequence) {
        return (word0 ^ sequence << SEQUENCE_SHIFT) >>> SEQUENCE_SHIFT == 0;
    }

    public static long key(int channel, int tag) {
        return (long) channel << 32 | Integer.toUnsignedLong(tag);
    }

    /** The key under which a receive of any tag waits for this one's messages. */
    public static long anyTag(long key) {
        return key(channel(key), ANY);
    }

    public static boolean isCollective(long key) {
        return (channel(key) & COLLECTIVE_CHANNEL) != 0;
    }

    public static int channel(long key) {
        return (int) (key >>> 32);
    }

    public static int tag(long key) {
        return (int) key;
    }
}
