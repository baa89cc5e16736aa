package io.rankwire.io;

import io.rankwire.Blocks;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Span;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * One rank's own way to a file, for any number of threads. Spans have elements of one byte, as {@link Bytes} gives them.
 * Native memory goes straight to the system, and any other through a buffer.
 */
final class Handle {
    /** A parallel file system's usual stripe, and short enough to stay in a cache between the two copies. */
    static final int BUFFER_BYTES = 1 << 20;

    /** Up to this, an access is not worth a buffer of that size. */
    private static final int SHORT_BYTES = 16 << 10;

    private static final int LONGEST_CALL_BYTES = 1 << 30;

    final FileChannel channel;
    private final Job job;
    private final Queue<Span> idleBuffers = new ConcurrentLinkedQueue<>();

    Handle(FileChannel channel, Job job) {
        this.channel = channel;
        this.job = job;
    }

    /** Pieces that follow each other in the file make one access. */
    void move(Blocks pieces, Span bytes, boolean write) throws IOException {
        long position = 0;
        for (int piece = 0; piece < pieces.size(); ) {
            long offset = pieces.offset(piece);
            long length = 0;
            while (piece < pieces.size() && pieces.offset(piece) == offset + length) length += pieces.count(piece++);
            move(offset, bytes.slice(position, length), write);
            position += length;
        }
    }

    void move(long offset, Span bytes, boolean write) throws IOException {
        if (bytes.count() == 0) return;
        if (bytes.count() <= SHORT_BYTES) {
            byte[] copy = new byte[(int) bytes.count()];
            if (write) bytes.copyTo(Span.of(copy));
            move(offset, MemorySegment.ofArray(copy), write);
            if (!write) Span.of(copy).copyTo(bytes);
            return;
        }
        MemorySegment memory = nativeMemoryOf(bytes);
        if (memory != null) {
            move(offset, memory, write);
            return;
        }
        Span buffer = idleBuffers.poll();
        if (buffer == null) buffer = job.allocate(DataType.BYTE, BUFFER_BYTES);
        try {
            for (long done = 0; done < bytes.count(); done += BUFFER_BYTES) {
                Span part = bytes.slice(done, Math.min(BUFFER_BYTES, bytes.count() - done));
                Span staged = buffer.slice(0, part.count());
                if (write) part.copyTo(staged);
                move(offset + done, staged.segment(), write);
                if (!write) staged.copyTo(part);
            }
        } finally {
            idleBuffers.add(buffer);
        }
    }

    /** Fills the buffer from its position to its limit. */
    void read(long offset, ByteBuffer target) throws IOException {
        for (long at = offset; target.hasRemaining(); ) {
            int count = channel.read(target, at);
            if (count < 0) {
                throw new EOFException("the file has " + channel.size() + " bytes, and the read goes on to at least "
                        + (at + target.remaining()));
            }
            at += count;
        }
    }

    private void move(long offset, MemorySegment memory, boolean write) throws IOException {
        for (long done = 0; done < memory.byteSize(); done += LONGEST_CALL_BYTES) {
            ByteBuffer part = memory.asSlice(done, Math.min(LONGEST_CALL_BYTES, memory.byteSize() - done))
                    .asByteBuffer();
            if (!write) read(offset + done, part);
            while (part.hasRemaining()) channel.write(part, offset + done + part.position());
        }
    }

    private static @Nullable MemorySegment nativeMemoryOf(Span bytes) {
        try {
            MemorySegment memory = bytes.segment();
            return memory.isNative() ? memory : null;
        } catch (UnsupportedOperationException liesApart) {
            return null;
        }
    }
}
