package mpjbuf;

import io.rankwire.mpi.internal.PackedBytes;

/** Memory for {@code Pack} and {@code Unpack}, which is sent and received as {@code MPI.PACKED}. */
@SuppressWarnings("exports") // The superclass has nothing for programs to use.
public final class Buffer extends PackedBytes {
    /** Makes a buffer of so many bytes, as {@code Pack_size} tells them. */
    public Buffer(int capacity) {
        super(capacity);
    }
}
