package io.rankwire.mpi.internal;

/** A reduction operation of MPI. */
public sealed interface Operator {
    /** The predefined ones, in the order of MPJ Express's codes. */
    enum Builtin implements Operator {
        MAX,
        MIN,
        SUM,
        PROD,
        LAND,
        BAND,
        LOR,
        BOR,
        LXOR,
        BXOR,
        MAXLOC,
        MINLOC,
        REPLACE,
        NO_OP
    }

    /** A predefined one that takes the halves of a pair for two numbers, as MPJ Express's do. */
    record OnElements(Builtin builtin) implements Operator {}

    /** Replaces each item of {@code right} with {@code left ∘ right}. Both are laid out by the datatype. */
    interface Combiner {
        void combine(byte[] left, byte[] right, int count);
    }

    /** A program's own. */
    record User(Combiner combiner, boolean commutes) implements Operator {}
}
