package io.rankwire.cuda.internal;

import static io.rankwire.internal.memory.Device.CHUNK_BYTES;
import static java.util.Objects.requireNonNull;

import io.rankwire.RankwireException;
import io.rankwire.cuda.internal.CopyQueue.Buffer;
import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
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

    private static final class Chunk {
        final long start;
        final long length;
        long filled;
        boolean started;

        @Nullable
        Buffer buffer;

        /** Its plain memory, or 0. */
        long parked;

        Chunk(long start, long length) {
            this.start = start;
            this.length = length;
        }
    }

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
                long room = chunk.buffer == null ? chunk.parked : chunk.buffer.address();
                Raw.copy(address + at - offset, room + at - chunk.start, piece);
                chunk.filled += piece;
                if (chunk.filled == chunk.length) start(chunk);
                at += piece;
            }
        } catch (OutOfMemoryError e) {
            passage.fail(new RankwireException("no memory to keep the data in while the GPU is busy", e));
        }
    }

    @Override
    public long store() {
        boolean busy = false;
        for (int i = 0; i < chunks.size(); i++) {
            Chunk chunk = chunks.get(i);
            if (chunk.filled < chunk.length) continue;
            if (!chunk.started) {
                start(chunk);
            } else if (!busy && passage.hasEnded(requireNonNull(chunk.buffer))) {
                passage.give(requireNonNull(chunk.buffer));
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
        passage.close();
        for (Chunk chunk : chunks) {
            if (chunk.parked != 0) NativeHeap.free(chunk.parked);
        }
        chunks.clear();
    }

    private Chunk chunkAt(long start) {
        for (int i = chunks.size() - 1; i >= 0; i--) {
            if (chunks.get(i).start == start) return chunks.get(i);
        }
        var chunk = new Chunk(start, Math.min(CHUNK_BYTES, bytes - start));
        chunk.buffer = passage.take();
        if (chunk.buffer == null) chunk.parked = NativeHeap.allocate(chunk.length);
        chunks.add(chunk);
        return chunk;
    }

    private void start(Chunk chunk) {
        Buffer buffer = chunk.buffer == null ? passage.take() : chunk.buffer;
        if (buffer == null) return;
        if (chunk.parked != 0) {
            Raw.copy(chunk.parked, buffer.address(), chunk.length);
            NativeHeap.free(chunk.parked);
            chunk.parked = 0;
        }
        chunk.buffer = buffer;
        chunk.started = true;
        passage.start(chunk.start, chunk.length, buffer);
    }
}
