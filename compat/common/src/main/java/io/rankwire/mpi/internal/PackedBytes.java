package io.rankwire.mpi.internal;

/** Memory for packed items that a dialect hands out as a class of its own. */
public abstract class PackedBytes {
    final byte[] bytes;

    protected PackedBytes(int capacity) {
        bytes = new byte[capacity];
    }
}
