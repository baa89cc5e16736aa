package io.rankwire.internal.transport.endpoint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One layer's state for each endpoint that it has dealt with, made on first use. It grows with the highest id, and
 * lists its entries in time proportional to their number.
 */
public abstract class PeerTable<T> {
    private @Nullable Object[] byId = new Object[16];
    private final List<T> entries = new ArrayList<>();

    protected abstract T create(int id);

    @SuppressWarnings("unchecked")
    public final T get(int id) {
        @Nullable Object[] known = byId;
        Object entry = id < known.length ? known[id] : null;
        return entry != null ? (T) entry : add(id);
    }

    /** Null if it has not been made. */
    @SuppressWarnings("unchecked")
    public final @Nullable T find(int id) {
        return id < byId.length ? (T) byId[id] : null;
    }

    /** In the order of their making. The list is live, and must not be changed. */
    public final List<T> all() {
        return entries;
    }

    private T add(int id) {
        T entry = create(id);
        if (id >= byId.length) byId = Arrays.copyOf(byId, Math.max(id + 1, 2 * byId.length));
        byId[id] = entry;
        entries.add(entry);
        return entry;
    }
}
