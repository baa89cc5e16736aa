package io.rankwire.internal.protocol.match;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.os.NativeHeap;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/**
 * The pieces of a message that arrived while the owner of its confined memory was away. They take no more than that
 * memory does, outside the JVM's limits, and go when they are written or their receive is forgotten.
 */
final class Spill {
    private static final Cleaner CLEANER = Cleaner.create();

    private record Piece(long at, long address, long bytes) {}

    private final List<Piece> pieces = new ArrayList<>();
    private final Cleaner.Cleanable memory = CLEANER.register(this, freeing(pieces));

    /** Throws {@link OutOfMemoryError} if the system has no room. */
    void add(long at, long address, long bytes) {
        long copy = NativeHeap.allocate(bytes);
        Raw.copy(address, copy, bytes);
        pieces.add(new Piece(at, copy, bytes));
    }

    void moveTo(Region region, long offset) {
        try {
            for (Piece piece : pieces) region.copyFrom(offset + piece.at(), piece.address(), piece.bytes());
        } finally {
            memory.clean();
            Reference.reachabilityFence(this);
        }
    }

    private static Runnable freeing(List<Piece> pieces) {
        return () -> pieces.forEach(piece -> NativeHeap.free(piece.address()));
    }
}
