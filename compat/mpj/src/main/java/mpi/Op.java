package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.Span;
import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Memory;
import io.rankwire.mpi.internal.Operator;
import org.jspecify.annotations.Nullable;

/** How a reduction combines items. */
public final class Op {
    /** MPJ Express's code for a predefined operation, or the one that the program gave. */
    public final int opCode;

    private final Operator.@Nullable Builtin builtin;
    private final @Nullable User_function function;
    private final boolean commute;

    public Op(User_function function, boolean commute) throws MPIException {
        this(function, commute, 0);
    }

    public Op(User_function function, boolean commute, int opCode) throws MPIException {
        this.builtin = null;
        this.function = function;
        this.commute = commute;
        this.opCode = opCode;
    }

    Op(Operator.Builtin builtin) {
        this.builtin = builtin;
        this.function = null;
        this.commute = true;
        this.opCode = builtin.ordinal() + 1;
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() throws MPIException {}

    static User_function function(@Nullable Op op) {
        if (op == null || op.function == null)
            throw ErrorClass.OP.fault("the operation is null, or is not defined on this datatype");
        return op.function;
    }

    static Operator of(Op op, Datatype type) {
        if (op != null && op.builtin != null) {
            boolean locates = op.builtin == Operator.Builtin.MAXLOC || op.builtin == Operator.Builtin.MINLOC;
            return locates ? op.builtin : new Operator.OnElements(op.builtin);
        }
        User_function function = function(op);
        return new Operator.User(
                (left, right, count) -> {
                    Basic basic = requireNonNull(type.basic);
                    Object result = Memory.toArray(Span.of(right), basic);
                    function.Call(Memory.toArray(Span.of(left), basic), 0, result, 0, count, type);
                    Memory.of(result).copyTo(Span.of(right));
                },
                op.commute);
    }
}
