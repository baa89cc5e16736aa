package io.rankwire.mpi.internal;

/** Stands for a buffer of the wrong class, which is an error only on a rank that uses it. */
public record Misfit(Class<?> given, Class<?> needed) {
    public Fault fault() {
        return ErrorClass.TYPE.fault(
                "the buffer is a " + given.getSimpleName() + ", and its datatype needs a " + needed.getSimpleName());
    }
}
