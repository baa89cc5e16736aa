package io.rankwire.transport.aeron;

import static io.aeron.logbuffer.LogBufferDescriptor.LOG_META_DATA_LENGTH;
import static io.aeron.logbuffer.LogBufferDescriptor.PAGE_MIN_SIZE;
import static io.aeron.logbuffer.LogBufferDescriptor.PARTITION_COUNT;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.aeron.driver.buffer.RawLog;
import io.aeron.logbuffer.LogBufferDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** The driver's mapping of one stream's file: three terms, and then their metadata. */
final class Log implements RawLog {
    private static final int ZEROS_BYTES = 64 << 10;

    private final Path file;
    private final int termBytes;
    private final ByteBuffer mapping;
    private final UnsafeBuffer[] terms;
    private final UnsafeBuffer metaData;

    /** Writes the empty file in full. Running out of room is an exception here, and would be SIGBUS in a mapping. */
    Log(Path file, int termBytes) throws IOException {
        this.file = file;
        this.termBytes = termBytes;
        int bytes = (int) LogBufferDescriptor.computeLogLength(termBytes, PAGE_MIN_SIZE);
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            ByteBuffer zeros = ByteBuffer.allocate(ZEROS_BYTES);
            int written = 0;
            while (written < bytes)
                written += channel.write(zeros.clear().limit(Math.min(ZEROS_BYTES, bytes - written)));
            mapping = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        }
        terms = IntStream.range(0, PARTITION_COUNT)
                .mapToObj(term -> new Term(mapping, term * termBytes, termBytes))
                .toArray(UnsafeBuffer[]::new);
        metaData = new UnsafeBuffer(mapping, bytes - LOG_META_DATA_LENGTH, LOG_META_DATA_LENGTH);
    }

    @Override
    public int termLength() {
        return termBytes;
    }

    @Override
    public UnsafeBuffer[] termBuffers() {
        return terms;
    }

    @Override
    public UnsafeBuffer metaData() {
        return metaData;
    }

    @Override
    public ByteBuffer[] sliceTerms() {
        return IntStream.range(0, PARTITION_COUNT)
                .mapToObj(term -> mapping.slice(term * termBytes, termBytes))
                .toArray(ByteBuffer[]::new);
    }

    @Override
    public String fileName() {
        return file.toString();
    }

    @Override
    public boolean free() {
        // Emptied first, so that a late access throws instead of crashing.
        metaData.wrap(0, 0);
        for (UnsafeBuffer term : terms) term.wrap(0, 0);
        BufferUtil.free(mapping);
        return true;
    }

    @Override
    public void close() {
        free();
    }
}
