package io.rankwire.transport.netty.socket;

import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** A stream that the kernel also copies straight from and to arrays on the heap. */
public interface ArrayStream extends Stream {
    /** As {@link #read(long, int)}, to the start of a segment. */
    int read(MemorySegment to, int bytes) throws IOException;

    /** As {@link #write(long, int, long, int)}, with the second range at the start of a segment, and not empty. */
    int write(long first, int firstBytes, MemorySegment second, int secondBytes) throws IOException;
}
