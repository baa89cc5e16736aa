package io.rankwire.cuda.internal;

import static io.rankwire.internal.memory.Device.CHUNK_BYTES;

import io.rankwire.internal.memory.Device;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Brings a range from the device, a few chunks ahead of its reader. */
final class Download extends Device.Reader {
    /** Enough to keep the bus busy while one is read, and to leave buffers for other flows. */
    private static final int CHUNKS_AHEAD = 4;

    private final Passage passage;
    private final long bytes;
    private final ArrayDeque<Chunk> chunks = new ArrayDeque<>(CHUNKS_AHEAD);

    /** Where the first of the chunks starts, and whether it has come. */
    private long first;

    private boolean landed;

    Download(Passage passage, long bytes) {
        this.passage = passage;
        this.bytes = bytes;
    }

    @Override
    public long fetch(long position, long end) {
        if (landed && position >= first + CHUNK_BYTES) {
            passage.release(chunks.remove());
            first += CHUNK_BYTES;
            landed = false;
        }
        for (long at = first + (long) chunks.size() * CHUNK_BYTES;
                at < end && chunks.size() < CHUNKS_AHEAD;
                at += CHUNK_BYTES) {
            var chunk = new Chunk(at, Math.min(CHUNK_BYTES, bytes - at));
            if (!passage.start(chunk)) break;
            chunks.add(chunk);
        }
        if (!landed && !chunks.isEmpty()) landed = passage.hasEnded(chunks.element());
        return landed && passage.failure() == null ? Math.min(end, first + CHUNK_BYTES) - position : 0;
    }

    @Override
    public void copyTo(long offset, long address, long length) {
        chunks.element().copyTo(offset, address, length);
    }

    @Override
    public @Nullable RuntimeException failure() {
        return passage.failure();
    }

    @Override
    public void close() {
        passage.close(chunks);
    }
}
