package io.rankwire.rdma.internal.transport;

import static io.rankwire.rdma.internal.verbs.ProtectionDomain.RELAXED_ORDERING;

import io.rankwire.internal.memory.Allocator;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.spi.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The program's memory that one port has registered.
 *
 * <p>A registration pins the pages that lie at an address now. Neither the address nor a live scope says that they still
 * do later: a file can be truncated, and foreign memory mapped anew. Only {@link Allocator}'s memory is sure to keep its
 * pages as long as its scope, so only that is cached, and only for this rank's own reads and writes. Peers get the key
 * of a registration that ends with its exposure.
 */
final class Registrations implements AutoCloseable {
    /** Bounds the search of the cache. */
    private static final int MAX_CACHED = 128;

    private static final int PEER_ACCESS =
            ProtectionDomain.LOCAL_WRITE | ProtectionDomain.REMOTE_WRITE | ProtectionDomain.REMOTE_READ;

    private final ProtectionDomain domain;
    private final long limitBytes;

    /** The most recently used last. */
    private final List<Entry> cached = new ArrayList<>();

    /** A window is exposed to each of its origins, and would otherwise count against the limit as often. */
    private final Map<Range, Entry> exposed = new HashMap<>();

    private final Set<Entry> all = new HashSet<>();
    private long pinnedBytes;

    private record Range(long address, long bytes, int access) {
        boolean covers(long start, long length) {
            return start >= address && start + length <= address + bytes;
        }
    }

    static final class Entry {
        final ProtectionDomain.MemoryRegion region;
        private final Range range;

        /** Set if it is cached. Weak, or the cache would keep the memory from being freed. */
        private @Nullable WeakReference<MemorySegment.Scope> scope;

        /** Keeps the collector from freeing the memory while a device may touch it. */
        @SuppressWarnings("UnusedVariable")
        private MemorySegment.@Nullable Scope inUse;

        private int users;

        private Entry(ProtectionDomain.MemoryRegion region, Range range) {
            this.region = region;
            this.range = range;
        }

        private Entry use(Buffer buffer) {
            users++;
            inUse = buffer.scope();
            return this;
        }

        private boolean belongsTo(MemorySegment.@Nullable Scope owner) {
            return scope != null && scope.refersTo(owner);
        }
    }

    Registrations(ProtectionDomain domain, long limitBytes) {
        this.domain = domain;
        this.limitBytes = limitBytes;
    }

    /** A registration of just this range, which peers may use. Null if it cannot be had. Only if it is {@code ordered} do their
     * writes land in the order of their arrival. */
    @Nullable
    Entry acquireForPeers(Buffer buffer, long offset, long bytes, boolean ordered) {
        if (!buffer.scope().isAlive()) return null;
        var range = new Range(buffer.address() + offset, bytes, ordered ? PEER_ACCESS : PEER_ACCESS | RELAXED_ORDERING);
        Entry entry = exposed.computeIfAbsent(range, _ -> register(range));
        return entry == null ? null : entry.use(buffer);
    }

    /**
     * A registration for one read or write of this rank's, which no peer can use. Null if it cannot be had.
     *
     * @param bytes how many that one moves
     * @param laterBytes how many from {@code offset} it and its successors will move, which are worth caching together
     * @param writable false if read-only pages will do
     */
    @Nullable
    Entry acquireForSelf(Buffer buffer, long offset, long bytes, long laterBytes, boolean writable) {
        MemorySegment.Scope scope = buffer.scope();
        if (!scope.isAlive()) return null;
        long address = buffer.address() + offset;
        Entry entry = Allocator.owns(scope) ? fromCache(scope, address, bytes, laterBytes) : null;
        if (entry == null)
            entry = register(
                    new Range(address, bytes, RELAXED_ORDERING | (writable ? ProtectionDomain.LOCAL_WRITE : 0)));
        return entry == null ? null : entry.use(buffer);
    }

    void release(Entry entry) {
        if (--entry.users > 0) return;
        entry.inUse = null;
        if (entry.scope != null) return;
        exposed.remove(entry.range, entry);
        deregister(entry);
    }

    /** Unpins the memory that has been collected. */
    void sweep() {
        for (int i = cached.size() - 1; i >= 0; i--) {
            if (cached.get(i).belongsTo(null)) deregister(cached.remove(i));
        }
    }

    @Override
    public void close() {
        for (Entry entry : List.copyOf(all)) deregister(entry);
        cached.clear();
        exposed.clear();
    }

    private @Nullable Entry fromCache(MemorySegment.Scope scope, long address, long bytes, long laterBytes) {
        for (int i = cached.size() - 1; i >= 0; i--) {
            Entry entry = cached.get(i);
            if (!entry.range.covers(address, bytes) || !entry.belongsTo(scope)) continue;
            cached.add(cached.remove(i));
            return entry;
        }
        if (cached.size() >= MAX_CACHED) evictOne();
        Entry entry = register(new Range(address, laterBytes, RELAXED_ORDERING | ProtectionDomain.LOCAL_WRITE));
        if (entry == null) return null;
        entry.scope = new WeakReference<>(scope);
        cached.add(entry);
        return entry;
    }

    private @Nullable Entry register(Range range) {
        if (range.bytes > limitBytes) return null;
        sweep();
        while (range.bytes > limitBytes - pinnedBytes) {
            if (!evictOne()) return null;
        }
        while (true) {
            try {
                var entry = new Entry(domain.register(range.address, range.bytes, range.access), range);
                pinnedBytes += range.bytes;
                all.add(entry);
                return entry;
            } catch (VerbsException refused) {
                if (refused.errno() != VerbsException.ENOMEM || !evictOne())
                    return null; // Frames carry the bytes instead.
            }
        }
    }

    /** Drops the idle entry that was used longest ago, and returns whether there was one. */
    boolean evictOne() {
        for (int i = 0; i < cached.size(); i++) {
            if (cached.get(i).users > 0) continue;
            deregister(cached.remove(i));
            return true;
        }
        return false;
    }

    private void deregister(Entry entry) {
        if (!all.remove(entry)) return;
        pinnedBytes -= entry.range.bytes;
        entry.region.close();
    }
}
