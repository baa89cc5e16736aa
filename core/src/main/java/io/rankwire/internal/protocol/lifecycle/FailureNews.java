package io.rankwire.internal.protocol.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.match.Context;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Takes the news that a context has failed to all its members, however many find the failure at once.
 *
 * <p>Whoever finds it or first hears of it tells the members at the distances 1, 2, 4 and so on. That is a binomial
 * graph: N log N notices in all, and log N ways to each member. A member that is gone is replaced by the next one, and a
 * member that has closed the context still passes the news on. In a small context the finder tells all, which saves the
 * hops. A notice is:
 *
 * <pre>
 * word: the owner's kind of notice (upper half), sequence     payload: kind of failure 4, rank 4, text
 * </pre>
 */
public final class FailureNews implements Context.Listener {
    /** The most members that one tells directly. */
    private static final int SMALL = 64;

    private static final int NOBODY = -1;

    /** How notices leave. */
    public interface Post {
        void notify(int member, long word, ArrayRegion payload, int bytes);
    }

    private final Context context;
    private final int self;
    private final int kind;
    private final int payloadBytes;
    private final Post post;

    // The latest news, who brought it, and who has been told at each distance.
    private @Nullable Failure cause;
    private int sequence;
    private int source = NOBODY;
    private int[] told = {};

    /** {@code kind} marks its notices among the context's, and {@code payloadBytes} is the most that one can hold. */
    public FailureNews(Context context, int self, int kind, int payloadBytes, Post post) {
        this.context = context;
        this.self = self;
        this.kind = kind;
        this.payloadBytes = payloadBytes;
        this.post = post;
        if (context.size() > SMALL) context.listenerAfterClose = this;
    }

    /** The failure in a notice. */
    public static Failure decode(ByteBuffer payload) {
        Failure.Kind kind = Failure.Kind.values()[payload.getInt()];
        return new Failure(kind, payload.getInt(), UTF_8.decode(payload).toString());
    }

    /** Spreads a failure that this member has found in the call with this number. */
    public void announce(int fromSequence, Failure failure) {
        if (context.size() > SMALL) {
            relay(NOBODY, fromSequence, failure);
            return;
        }
        for (int member = 0; member < context.size(); member++) {
            if (member != self) tell(member, fromSequence, failure);
        }
    }

    /** Passes on a failure that was news to this member. */
    public void relay(int member, int fromSequence, Failure failure) {
        cause = failure;
        sequence = fromSequence;
        source = member;
        told = new int[Integer.SIZE - Integer.numberOfLeadingZeros(context.size() - 1)];
        Arrays.fill(told, NOBODY);
        tellNeighbours(failure);
    }

    @SuppressWarnings("ByteBufferBackingArray") // It comes from allocate().
    public void tell(int member, int fromSequence, Failure failure) {
        byte[] text = failure.detail().getBytes(UTF_8);
        ByteBuffer payload = ByteBuffer.allocate(payloadBytes)
                .putInt(failure.kind().ordinal())
                .putInt(failure.rank());
        payload.put(text, 0, Math.min(text.length, payload.remaining()));
        long word = (long) kind << 32 | Integer.toUnsignedLong(fromSequence);
        post.notify(member, word, new ArrayRegion(payload.array(), 1), payload.position());
    }

    /** A member that is gone may have been the only one to tell some others. */
    @Override
    public void onDeparture(Failure departure) {
        Failure failure = cause;
        if (failure == null) return;
        if (context.size() > SMALL) {
            tellNeighbours(failure);
        } else if (context.hasDeparted(source)) {
            cause = null;
            announce(sequence, failure);
        }
    }

    /** Hears of notices once the context is closed. */
    @Override
    @SuppressWarnings("ByteBufferBackingArray") // It comes from allocate().
    public void onNotice(int member, long word, long address, int bytes) {
        if (word >>> 32 != kind) return;
        ByteBuffer payload = ByteBuffer.allocate(bytes);
        new ArrayRegion(payload.array(), 1).copyFrom(0, address, bytes);
        Failure heard = decode(payload);
        // A loss fails the calls from its own on, and anything else fails all.
        Failure known = cause;
        if (known == null || (isLoss(known) && (!isLoss(heard) || (int) word - sequence < 0)))
            relay(member, (int) word, heard);
    }

    private void tellNeighbours(Failure failure) {
        for (int step = 0; step < told.length; step++) {
            int member = (self + (1 << step)) % context.size();
            while (member != self && context.hasDeparted(member)) member = (member + 1) % context.size();
            if (member == told[step]) continue;
            told[step] = member;
            if (member != self && (step == 0 || member != told[step - 1])) tell(member, sequence, failure);
        }
    }

    private static boolean isLoss(Failure failure) {
        return failure.kind() == Failure.Kind.DIED || failure.kind() == Failure.Kind.CLOSED;
    }
}
