package io.rankwire.internal.protocol.match;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue that is linked through its transfers, each of which is in at most one. */
@SuppressWarnings("unchecked")
public final class TransferQueue<T extends Transfer> {
    private @Nullable T first;
    private @Nullable T last;

    public boolean isEmpty() {
        return first == null;
    }

    public @Nullable T first() {
        return first;
    }

    public @Nullable T after(T transfer) {
        return (T) transfer.next;
    }

    public void add(T transfer) {
        if (last == null) first = transfer;
        else last.next = transfer;
        transfer.previous = last;
        last = transfer;
    }

    /** The transfer must be in this queue. */
    public void remove(T transfer) {
        if (transfer.previous == null) first = after(transfer);
        else transfer.previous.next = transfer.next;
        if (transfer.next == null) last = (T) transfer.previous;
        else transfer.next.previous = transfer.previous;
        transfer.next = null;
        transfer.previous = null;
    }

    /** Moves the chosen transfers to a new queue, in one pass. */
    public TransferQueue<T> extract(Predicate<? super T> chosen) {
        TransferQueue<T> extracted = new TransferQueue<>();
        T at = first;
        first = null;
        last = null;
        while (at != null) {
            T following = after(at);
            at.next = null;
            (chosen.test(at) ? extracted : this).add(at);
            at = following;
        }
        return extracted;
    }

    public @Nullable T poll() {
        T transfer = first;
        if (transfer != null) remove(transfer);
        return transfer;
    }
}
