package mpjbuf;

import io.rankwire.mpi.internal.PackedBytes;
import java.nio.ByteBuffer;

/** Memory for {@code Pack} and {@code Unpack}. As {@code MPI.PACKED} it is sent whole, whatever the count. */
@SuppressWarnings("exports") // The superclass has nothing for programs to use.
public final class Buffer extends PackedBytes {
    /** What MPJ Express adds to each {@code Pack}. Rankwire adds nothing, so sizes that allow for it are enough. */
    public static final int SECTION_OVERHEAD = 8;

    public static final int ALIGNMENT_UNIT = 8;

    private final RawBuffer raw;
    private final int offset;
    private final int capacity;
    private boolean writable = true;

    /** Makes a buffer of so many bytes, as {@code Pack_size} tells them. */
    public Buffer(int capacity) {
        this(new NIOBuffer(capacity, ByteBuffer.allocate(capacity)), 0, capacity);
    }

    /** Makes a buffer in raw memory from {@link BufferFactory}, from an offset on. */
    public Buffer(RawBuffer raw, int offset, int capacity) {
        super(((NIOBuffer) raw).getBuffer().duplicate().clear().position(offset).slice());
        this.raw = raw;
        this.offset = offset;
        this.capacity = capacity;
    }

    public RawBuffer getStaticBuffer() {
        return raw;
    }

    public int offset() {
        return offset;
    }

    public int getCapacity() {
        return capacity;
    }

    /** {@return the bytes that have been packed or received} */
    public int getSize() {
        return contentsOf(this).bytes;
    }

    public void setSize(int size) {
        contentsOf(this).bytes = size;
    }

    public boolean isWritable() {
        return writable;
    }

    /** Ends the packing. {@code Unpack} works without it too. */
    public void commit() throws BufferException {
        writable = false;
    }

    /** Empties it. */
    public void clear() throws BufferException {
        writable = true;
        contentsOf(this).objects.clear();
        setSize(0);
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}
}
