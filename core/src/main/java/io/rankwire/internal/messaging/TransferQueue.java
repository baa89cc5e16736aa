package io.rankwire.internal.messaging;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue that is linked through its transfers, each of which is in at most one. */
@SuppressWarnings({"unchecked", "ReferenceEquality"})
final class TransferQueue<T extends Transfer> {
    private @Nullable T first;
    private @Nullable T last;

    boolean isEmpty() {
        return first == null;
    }

    @Nullable
    T first() {
        return first;
    }

    @Nullable
    T after(T transfer) {
        return (T) transfer.next;
    }

    void add(T transfer) {
        if (last == null) first = transfer;
        else last.next = transfer;
        last = transfer;
    }

    /** Takes as long as the transfer is far from the front. */
    void remove(T transfer) {
        T before = null;
        for (T at = first; at != transfer; at = after(at)) {
            if (at == null) return;
            before = at;
        }
        if (before == null) first = after(transfer);
        else before.next = transfer.next;
        if (last == transfer) last = before;
        transfer.next = null;
    }

    /** Moves the chosen transfers to a new queue, in one pass. */
    TransferQueue<T> extract(Predicate<? super T> chosen) {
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

    @Nullable
    T poll() {
        T transfer = first;
        if (transfer != null) remove(transfer);
        return transfer;
    }
}
