package io.rankwire.mpi.internal;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers what slices were cut from, since a negative displacement reaches back there. Thread-safe. */
public final class Slices {
    /** An array or a buffer, and where a slice starts in it. */
    record Origin(Object whole, long offsetBytes) {}

    /** Only for direct buffers: one on the heap knows its array. */
    private static final Map<Key, Origin> ORIGINS = new ConcurrentHashMap<>();

    private static final ReferenceQueue<Buffer> GONE = new ReferenceQueue<>();

    /** By identity, since buffers compare their contents. */
    private static final class Key extends WeakReference<Buffer> {
        private final int hash;

        Key(Buffer slice, @Nullable ReferenceQueue<Buffer> queue) {
            super(slice, queue);
            hash = System.identityHashCode(slice);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Buffer slice = get();
            return this == other || (slice != null && other instanceof Key key && key.refersTo(slice));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private Slices() {}

    /** Cuts a buffer at an element, and leaves its position there and its limit at its end. */
    @SuppressWarnings("unchecked") // A slice has the class of its buffer.
    public static <B extends Buffer> B cut(B buffer, int offset) {
        var slice = (B) buffer.clear().slice(offset, buffer.capacity() - offset);
        buffer.position(offset);
        if (!buffer.isDirect()) return slice;
        for (Reference<?> key = GONE.poll(); key != null; key = GONE.poll()) ORIGINS.remove(key);
        Origin outer = originOf(buffer);
        long offsetBytes = outer.offsetBytes + (long) offset * elementBytes(buffer);
        if (offsetBytes > 0) ORIGINS.put(new Key(slice, GONE), new Origin(outer.whole, offsetBytes));
        return slice;
    }

    public static int elementBytes(@Nullable Buffer buffer) {
        return switch (buffer) {
            case CharBuffer _, ShortBuffer _ -> 2;
            case IntBuffer _, FloatBuffer _ -> 4;
            case LongBuffer _, DoubleBuffer _ -> 8;
            case null, default -> 1;
        };
    }

    static Origin originOf(Buffer buffer) {
        if (buffer.hasArray()) return new Origin(buffer.array(), (long) buffer.arrayOffset() * elementBytes(buffer));
        Origin known = ORIGINS.get(new Key(buffer, null));
        return known == null ? new Origin(buffer, 0) : known;
    }
}
