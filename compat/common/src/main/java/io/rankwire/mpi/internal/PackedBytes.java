package io.rankwire.mpi.internal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Memory for packed items that a dialect hands out as a class of its own. */
public abstract class PackedBytes {
    final ByteBuffer memory;
    private final Contents contents = new Contents();

    /** What has been packed or received. Objects lie outside the memory, since no call can tell their size beforehand. */
    public static final class Contents {
        public final List<byte[]> objects = new ArrayList<>();
        public int bytes;
    }

    protected PackedBytes(ByteBuffer memory) {
        this.memory = memory;
    }

    /** For the dialect, and no method of the class that programs use. */
    public static Contents contentsOf(PackedBytes buffer) {
        return buffer.contents;
    }
}
