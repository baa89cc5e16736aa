package io.rankwire.internal.protocol.rendezvous;

import io.rankwire.internal.memory.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives ids to the legs of a rendezvous. An id is an index and a serial number, so a stale one finds nothing. */
final class Registry<L extends Leg> {
    private @Nullable Leg[] legs = new Leg[4];
    private int[] free = new int[4];
    private int freeCount;
    private int used;
    private long serial;

    boolean isEmpty() {
        return freeCount == used;
    }

    void add(L leg) {
        if (freeCount == 0 && used == legs.length) {
            legs = Arrays.copyOf(legs, 2 * used);
            free = new int[2 * used];
        }
        int index = freeCount > 0 ? free[--freeCount] : used++;
        legs[index] = leg;
        serial = serial % Integer.MAX_VALUE + 1;
        leg.id = serial << 32 | index;
    }

    @SuppressWarnings("unchecked")
    @Nullable
    L find(long id) {
        int index = (int) id;
        Leg leg = index >= 0 && index < used ? legs[index] : null;
        return leg != null && leg.id == id ? (L) leg : null;
    }

    void remove(L leg) {
        int index = (int) leg.id;
        legs[index] = null;
        free[freeCount++] = index;
        leg.id = 0;
    }

    @SuppressWarnings("unchecked")
    List<L> toList() {
        List<L> all = new ArrayList<>();
        for (int index = 0; index < used; index++) {
            Leg leg = legs[index];
            if (leg != null) all.add((L) leg);
        }
        return all;
    }

    /** The memory that the other end may reach. */
    List<Region> exposedMemory() {
        List<Region> memory = new ArrayList<>();
        for (L leg : toList()) {
            if (leg.exposed) memory.add(leg.transfer().region);
        }
        return memory;
    }
}
