package io.rankwire.cuda.internal;

import static io.rankwire.internal.memory.Device.CHUNK_BYTES;

import io.rankwire.internal.memory.Device;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a range to the device, each chunk as soon as it is whole. A transport cannot be kept waiting, so a chunk that gets no
 * pinned buffer is parked in plain memory until it does. The sender's window bounds those.
 */
final class Upload extends Device.Writer {
    private final Passage passage;

    /** Those that have begun to arrive and are not on the device yet. A window has only a few. */
    private final List<Chunk> chunks = new ArrayList<>();

    private long bytes;
    private long stored;

    Upload(Passage passage) {
        this.passage = passage;
    }

    @Override
    public void expect(long total) {
        bytes = total;
    }

    @Override
    public void copyFrom(long offset, long address, long length) {
        try {
            for (long at = offset, end = offset + length; at < end && passage.failure() == null; ) {
                Chunk chunk = chunkAt(at - at % CHUNK_BYTES);
                long piece = Math.min(end, chunk.start + chunk.length) - at;
                chunk.copyFrom(at, address + at - offset, piece);
                chunk.filled += piece;
                if (chunk.filled == chunk.length) chunk.started = passage.start(chunk);
                at += piece;
            }
        } catch (OutOfMemoryError e) {
            passage.failForMemory(e);
        }
    }

    @Override
    public long store() {
        boolean busy = false;
        for (int i = 0; i < chunks.size(); i++) {
            Chunk chunk = chunks.get(i);
            if (chunk.filled < chunk.length) continue;
            if (!chunk.started) {
                chunk.started = passage.start(chunk);
            } else if (!busy && passage.hasEnded(chunk)) {
                passage.release(chunk);
                stored += chunk.length;
                chunks.remove(i--);
            } else {
                busy = true; // The later ones are mostly behind it, so asking would be a waste.
            }
        }
        return stored;
    }

    @Override
    public @Nullable RuntimeException failure() {
        return passage.failure();
    }

    @Override
    public void close() {
        passage.close(chunks);
    }

    private Chunk chunkAt(long start) {
        for (int i = chunks.size() - 1; i >= 0; i--) {
            if (chunks.get(i).start == start) return chunks.get(i);
        }
        var chunk = new Chunk(start, Math.min(CHUNK_BYTES, bytes - start));
        chunks.add(chunk);
        passage.pin(chunk);
        return chunk;
    }
}
