package mpjbuf;

import java.nio.ByteBuffer;

/** A {@link RawBuffer} in a byte buffer. */
public class NIOBuffer implements RawBuffer {
    private final int capacity;
    private final ByteBuffer buffer;

    public NIOBuffer(int capacity, ByteBuffer buffer) {
        this.capacity = capacity;
        this.buffer = buffer;
    }

    public ByteBuffer getBuffer() {
        return buffer;
    }

    public void clear() {
        buffer.clear();
    }

    @Override
    public int getCapacity() {
        return capacity;
    }

    @Override
    public void free() {}

    @Override
    public void putByte(int value, int offset) {
        buffer.put(offset, (byte) value);
    }

    @Override
    public int getByte(int offset) {
        return buffer.get(offset);
    }

    @Override
    public void putInt(int value, int offset) {
        buffer.putInt(offset, value);
    }

    @Override
    public int getInt(int offset, boolean sameEncoding) {
        return buffer.getInt(offset);
    }
}
