package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Operator;
import org.jspecify.annotations.Nullable;

/** How a reduction combines items. */
public final class Op implements Freeable {
    private final Operator.@Nullable Builtin builtin;
    private final boolean commute;
    private @Nullable UserFunction function;

    /** Open MPI makes a program's operation when it is first used. Until then it is null, and freeing does nothing. */
    private boolean used;

    public Op(UserFunction function, boolean commute) {
        this.builtin = null;
        this.function = function;
        this.commute = commute;
    }

    Op(Operator.Builtin builtin) {
        this.builtin = builtin;
        this.commute = true;
    }

    public boolean isCommutative() {
        return commute;
    }

    @Override
    public void free() throws MPIException {
        Errors.WORLD.run(() -> ErrorClass.OP.require(builtin == null, "a predefined operation cannot be freed"));
        if (used) function = null;
    }

    public boolean isNull() {
        return builtin == null && (!used || function == null);
    }

    static Operator of(@Nullable Op op, Datatype type) {
        if (op != null && op.builtin != null) return op.builtin;
        if (op == null || op.function == null) throw ErrorClass.OP.fault("the operation is null, or has been freed");
        UserFunction function = op.function;
        op.used = true;
        return new Operator.User(
                (left, right, count) -> {
                    try {
                        function.call(MPI.slice(left, 0), MPI.slice(right, 0), count, type);
                    } catch (MPIException e) {
                        throw new IllegalStateException("the operation threw " + e, e);
                    }
                },
                op.commute);
    }
}
