package io.rankwire.internal.transport.shm;

import java.util.ArrayList;
import java.util.List;

/**
 * One rank's slots for longer payloads. A slot is lent to a ring, and comes back when the reader's head has passed the
 * record that points to it, so readers never write to the pool. The slot that has been free for longest goes first, as it
 * has most likely left its reader's cache.
 */
final class SlotPool {
    static final int NONE = -1;

    final int slotBytes;

    private final long base;
    private final int[] free;
    private int first;
    private int freeCount;
    private final List<RingWriter> borrowers = new ArrayList<>();

    SlotPool(long base, int slots, int slotBytes) {
        this.slotBytes = slotBytes;
        this.base = base;
        free = new int[slots];
        while (freeCount < slots) give(freeCount);
    }

    int slots() {
        return free.length;
    }

    /** Whether more than half are. */
    boolean isHalfFree() {
        return 2 * freeCount > free.length;
    }

    long address(int slot) {
        return base + (long) slot * slotBytes;
    }

    void register(RingWriter borrower) {
        borrowers.add(borrower);
    }

    int take() {
        for (int i = 0; freeCount == 0 && i < borrowers.size(); i++)
            borrowers.get(i).reclaimSlots();
        if (freeCount == 0) return NONE;
        freeCount--;
        return free[first++ & (free.length - 1)];
    }

    void give(int slot) {
        free[(first + freeCount++) & (free.length - 1)] = slot;
    }
}
