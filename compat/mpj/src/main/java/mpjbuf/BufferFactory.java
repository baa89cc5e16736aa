package mpjbuf;

import java.nio.ByteBuffer;

/** Makes raw buffers. They are on the heap, so there is no pool to set up, to give back to or to shut. */
public final class BufferFactory {
    private static final int LARGEST_POWER = 1 << 30;

    private BufferFactory() {}

    /** {@return a buffer whose capacity is rounded up to a power of two, as in MPJ Express} */
    public static RawBuffer create(int size) {
        int capacity = size <= 1 || size > LARGEST_POWER ? size : Integer.highestOneBit(size - 1) << 1;
        return new NIOBuffer(capacity, ByteBuffer.allocate(capacity));
    }

    public static void destroy(RawBuffer buffer) {}

    public static void init(String pool) {}

    public static boolean initialized() {
        return true;
    }

    public static void shut() {}
}
