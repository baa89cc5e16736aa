package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.memory.Raw;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.spi.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The program's memory that one port has registered.
 *
 * <p>An address says nothing of the pages behind it, since freed memory comes back at the same place. So an entry serves
 * only the scope that it was made for, which it holds weakly, and goes when that scope has ended. Memory of the global
 * scope may be freed unseen, and is registered only while in use.
 */
final class Registrations implements AutoCloseable {
    private static final int MAX_IDLE = 128;
    private static final MemorySegment.Scope GLOBAL = Raw.ALL.scope();

    private final ProtectionDomain domain;
    private final long limitBytes;
    private final int fullAccess;

    /** The most recently used last. */
    private final List<Entry> entries = new ArrayList<>();

    private long pinnedBytes;

    static final class Entry {
        final ProtectionDomain.MemoryRegion region;
        private final WeakReference<MemorySegment.Scope> scope;
        private final long address;
        private final long bytes;
        private final boolean writable;
        private int users;

        private Entry(
                ProtectionDomain.MemoryRegion region,
                MemorySegment.Scope scope,
                long address,
                long bytes,
                boolean writable) {
            this.region = region;
            this.scope = new WeakReference<>(scope);
            this.address = address;
            this.bytes = bytes;
            this.writable = writable;
        }

        private boolean worthKeeping() {
            MemorySegment.Scope owner = scope.get();
            return owner != null && owner.isAlive() && !owner.equals(GLOBAL);
        }
    }

    Registrations(ProtectionDomain domain, long limitBytes, boolean atomics) {
        this.domain = domain;
        this.limitBytes = limitBytes;
        fullAccess = ProtectionDomain.LOCAL_WRITE
                | ProtectionDomain.REMOTE_WRITE
                | ProtectionDomain.REMOTE_READ
                | (atomics ? ProtectionDomain.REMOTE_ATOMIC : 0);
    }

    /** Returns null if the range cannot be registered. Unless {@code writable}, read-only pages will do. */
    @Nullable
    Entry acquire(Buffer buffer, long offset, long bytes, boolean writable) {
        long address = buffer.address() + offset;
        MemorySegment.Scope scope = buffer.scope();
        if (!scope.isAlive()) return null;
        Entry entry = removeCovering(scope, address, bytes, writable);
        if (entry == null) entry = register(scope, address, bytes, writable);
        if (entry == null) return null;
        entry.users++;
        entries.add(entry);
        return entry;
    }

    void release(Entry entry) {
        if (--entry.users == 0 && !entry.worthKeeping()) drop(entries.lastIndexOf(entry));
    }

    /** Unpins the memory of arenas that have ended. */
    void sweep() {
        for (int i = entries.size() - 1; i >= 0; i--) {
            if (entries.get(i).users == 0 && !entries.get(i).worthKeeping()) drop(i);
        }
    }

    @Override
    public void close() {
        while (!entries.isEmpty()) drop(entries.size() - 1);
    }

    private @Nullable Entry removeCovering(MemorySegment.Scope scope, long address, long bytes, boolean writable) {
        for (int i = entries.size() - 1; i >= 0; i--) {
            Entry entry = entries.get(i);
            boolean covers = address >= entry.address && address + bytes <= entry.address + entry.bytes;
            if (covers && scope.equals(entry.scope.get()) && (entry.writable || !writable)) return entries.remove(i);
        }
        return null;
    }

    private @Nullable Entry register(MemorySegment.Scope scope, long address, long bytes, boolean writable) {
        if (bytes > limitBytes) return null;
        sweep();
        for (int i = 0; i < entries.size() && (bytes > limitBytes - pinnedBytes || entries.size() >= MAX_IDLE); ) {
            if (entries.get(i).users == 0) drop(i);
            else i++;
        }
        if (bytes > limitBytes - pinnedBytes) return null;
        Entry entry = pin(scope, address, bytes, fullAccess);
        return entry != null || writable ? entry : pin(scope, address, bytes, 0);
    }

    private @Nullable Entry pin(MemorySegment.Scope scope, long address, long bytes, int access) {
        try {
            var entry = new Entry(domain.register(address, bytes, access), scope, address, bytes, access != 0);
            pinnedBytes += bytes;
            return entry;
        } catch (VerbsException refused) {
            return null; // Frames carry the bytes instead.
        }
    }

    private void drop(int index) {
        Entry entry = entries.remove(index);
        pinnedBytes -= entry.bytes;
        entry.region.close();
    }
}
