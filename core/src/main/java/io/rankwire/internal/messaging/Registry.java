package io.rankwire.internal.messaging;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives ids to the transfers in a rendezvous. An id is a slot and a serial number, so a stale one finds nothing. */
final class Registry {
    private @Nullable Transfer[] slots = new Transfer[16];
    private int[] free = new int[16];
    private int freeCount;
    private int used;
    private long serial;

    void add(Transfer transfer) {
        if (freeCount == 0 && used == slots.length) {
            slots = Arrays.copyOf(slots, 2 * used);
            free = new int[2 * used];
        }
        int slot = freeCount > 0 ? free[--freeCount] : used++;
        slots[slot] = transfer;
        serial = serial % Integer.MAX_VALUE + 1;
        transfer.id = serial << 32 | slot;
    }

    @Nullable
    Transfer find(long id, int peer) {
        int slot = (int) id;
        Transfer transfer = slot >= 0 && slot < used ? slots[slot] : null;
        return transfer != null && transfer.id == id && transfer.peer == peer ? transfer : null;
    }

    void remove(Transfer transfer) {
        int slot = (int) transfer.id;
        slots[slot] = null;
        free[freeCount++] = slot;
        transfer.id = 0;
    }

    List<Transfer> toList() {
        List<Transfer> all = new ArrayList<>();
        for (int slot = 0; slot < used; slot++) {
            Transfer transfer = slots[slot];
            if (transfer != null) all.add(transfer);
        }
        return all;
    }
}
