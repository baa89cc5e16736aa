package mpjbuf;

/** Memory from {@link BufferFactory}, for a {@link Buffer}. Offsets count bytes. */
public interface RawBuffer {
    int getCapacity();

    /** Does nothing: the garbage collector frees it. */
    void free();

    void putByte(int value, int offset);

    int getByte(int offset);

    void putInt(int value, int offset);

    /** As in MPJ Express, {@code sameEncoding} changes nothing. */
    int getInt(int offset, boolean sameEncoding);
}
