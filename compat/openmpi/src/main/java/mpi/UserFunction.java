package mpi;

import io.rankwire.mpi.internal.Memory;
import java.nio.ByteBuffer;

/**
 * The function of a program's own {@link Op}. Override either method: it replaces each item of the second vector with
 * its combination with that of the first, which is from the lower ranks. It may run on any thread.
 */
public abstract class UserFunction {
    public UserFunction() {}

    /** Gets arrays of the datatype's elements. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new UnsupportedOperationException("a UserFunction must override one of its two call methods");
    }

    /** Gets buffers in this machine's byte order. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Object result = Memory.toArray(Memory.of(inOut), datatype.unit);
        call(Memory.toArray(Memory.of(in), datatype.unit), result, count, datatype);
        Memory.of(result).copyTo(Memory.of(inOut));
    }
}
