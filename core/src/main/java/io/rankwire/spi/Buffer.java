package io.rankwire.spi;

import java.lang.foreign.MemorySegment;

/** Bytes that the library hands to a transport: on the heap, in native memory or in pieces. Experimental. */
public interface Buffer {
    /**
     * Copies some of the bytes to native memory.
     *
     * @param offset the first byte to copy
     * @param address where it goes
     * @param bytes how many
     */
    void copyTo(long offset, long address, long bytes);

    /** {@return the first byte's address if all lie in one piece of native memory that no other thread can free, or 0} */
    long address();

    /** {@return the lifetime of the memory at {@link #address()}, which no cached registration may outlast} */
    MemorySegment.Scope scope();
}
