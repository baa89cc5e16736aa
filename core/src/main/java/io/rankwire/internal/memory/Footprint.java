package io.rankwire.internal.memory;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;

/** The bytes that a range of a region really covers, to tell whether two ranges share any. */
public final class Footprint {
    /** The owner of all native memory, whose positions are addresses. */
    private static final Object NATIVE = new Object();

    private final IdentityHashMap<Object, Runs> byOwner = new IdentityHashMap<>();

    /** The runs in one array. Sorting starts and ends apart keeps their union, and needs no objects. */
    private static final class Runs {
        long[] starts = new long[1];
        long[] ends = new long[1];
        int count;

        void add(long start, long end) {
            if (count == starts.length) {
                starts = Arrays.copyOf(starts, 2 * count);
                ends = Arrays.copyOf(ends, 2 * count);
            }
            starts[count] = start;
            ends[count++] = end;
        }

        boolean meets(Runs other) {
            for (int i = 0, j = 0; i < count && j < other.count; ) {
                if (ends[i] <= other.starts[j]) i++;
                else if (other.ends[j] <= starts[i]) j++;
                else return true;
            }
            return false;
        }
    }

    public Footprint(Region region, long offset, long bytes) {
        CompositeRegion.visit(region, offset, bytes, (part, at, length) -> {
            long start = part.position() + at;
            byOwner.computeIfAbsent(ownerOf(part), _ -> new Runs()).add(start, start + length);
        });
        for (Runs runs : byOwner.values()) {
            Arrays.sort(runs.starts, 0, runs.count);
            Arrays.sort(runs.ends, 0, runs.count);
        }
    }

    /** What a region's positions count from. Nothing reveals the array behind a read-only view, so that is its own. */
    public static Object ownerOf(Region region) {
        Object array = region.array();
        return array != null ? array : region.position() == 0 ? region : NATIVE;
    }

    public boolean hasBooleanArray() {
        return byOwner.keySet().stream().anyMatch(owner -> owner instanceof boolean[]);
    }

    /** Whether it covers some byte twice. */
    public boolean repeats() {
        for (Runs runs : byOwner.values()) {
            for (int i = 1; i < runs.count; i++) {
                if (runs.starts[i] < runs.ends[i - 1]) return true;
            }
        }
        return false;
    }

    public boolean meets(Footprint other) {
        if (other.byOwner.size() < byOwner.size()) return other.meets(this);
        for (Map.Entry<Object, Runs> entry : byOwner.entrySet()) {
            Runs theirs = other.byOwner.get(entry.getKey());
            if (theirs != null && theirs.meets(entry.getValue())) return true;
        }
        return false;
    }
}
