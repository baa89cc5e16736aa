package io.rankwire.internal.window;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.reduce.Reducers;
import java.lang.foreign.MemorySegment;

/**
 * One rank's memory in a window, as any rank that can reach it sees it. Two words in a control block go with it:
 *
 * <pre>
 * 0   guard   the rank that is in an atomic update, plus 1; or 0
 * 64  lock    bits 0-31 sharers   32 EXCLUSIVE   33 QUEUED: ranks wait at the owner, which alone may grant it now
 * </pre>
 */
public final class Part {
    public static final int CONTROL_BYTES = 128;

    private static final long EXCLUSIVE = 1L << 32;
    private static final long QUEUED = 1L << 33;

    final Range memory;
    private final Messenger messenger;
    private final Reducers reducers;
    private final MemorySegment control;

    public Part(Messenger messenger, Reducers reducers, Range memory, MemorySegment control) {
        this.messenger = messenger;
        this.reducers = reducers;
        this.memory = memory;
        this.control = control;
    }

    /** Carries out an atomic command, or returns false while another rank is in one. {@code previous} may be empty. */
    boolean tryUpdate(Command command, Range data, Range previous) {
        long guard = control.address();
        long holder = Raw.getLongAcquire(guard);
        boolean free = holder == 0 || messenger.departureOf((int) holder - 1) != null;
        if (!free || !Raw.compareAndSetLong(guard, holder, messenger.rank() + 1L)) return false;
        try {
            Range target = memory.slice(command.offset(), command.bytes());
            if (previous.bytes() > 0) target.copyTo(previous, messenger.pool());
            switch (command.kind()) {
                case ACCUMULATE ->
                    reducers.of(command.operator(), command.type())
                            .combine(
                                    target.region(),
                                    target.offset(),
                                    target.region(),
                                    target.offset(),
                                    data.region(),
                                    data.offset(),
                                    target.bytes());
                case SET -> data.copyTo(target, messenger.pool());
                default -> {
                    boolean same = wordOf(target) == wordOf(data.slice(0, target.bytes()));
                    if (same) data.slice(target.bytes(), target.bytes()).copyTo(target, messenger.pool());
                }
            }
            return true;
        } finally {
            Raw.putLongRelease(guard, 0);
        }
    }

    /** Only the owner, for the first in its queue, passes {@code queued}. */
    boolean tryLock(boolean exclusive, boolean queued) {
        while (true) {
            long word = Raw.getLongAcquire(lock());
            long holders = word & ~QUEUED;
            if ((word != holders && !queued) || (exclusive ? holders != 0 : holders == EXCLUSIVE)) return false;
            if (Raw.compareAndSetLong(lock(), word, word + (exclusive ? EXCLUSIVE : 1))) return true;
        }
    }

    /** Returns whether ranks wait at the owner, which must then be told. */
    boolean unlock() {
        boolean exclusive = (Raw.getLongAcquire(lock()) & EXCLUSIVE) != 0;
        return (Raw.getAndAddLong(lock(), exclusive ? -EXCLUSIVE : -1) & QUEUED) != 0;
    }

    /** For the owner, when its queue fills or empties. */
    void markQueued(boolean queued) {
        Raw.getAndAddLong(lock(), queued ? QUEUED : -QUEUED);
    }

    private long lock() {
        return control.address() + Raw.CACHE_LINE;
    }

    private long wordOf(Range element) {
        long[] word = new long[1];
        element.copyTo(Range.of(word).slice(0, element.bytes()), messenger.pool());
        return word[0];
    }
}
