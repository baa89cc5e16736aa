package io.rankwire.mpi.internal;

import io.rankwire.CollectiveMismatchException;
import io.rankwire.TruncatedMessageException;

/** The error classes of MPI that these packages raise, with Open MPI's numbers. */
public enum ErrorClass {
    BUFFER(1),
    COUNT(2),
    TYPE(3),
    TAG(4),
    COMM(5),
    RANK(6),
    REQUEST(7),
    ROOT(8),
    GROUP(9),
    OP(10),
    TOPOLOGY(11),
    DIMS(12),
    ARG(13),
    TRUNCATE(15),
    OTHER(16),
    DISP(26),
    INFO_KEY(31),
    INFO_NOKEY(32),
    INFO_VALUE(33),
    INFO(34),
    KEYVAL(36),
    LOCKTYPE(37),
    NOT_SAME(40),
    RMA_SYNC(47),
    SIZE(49),
    UNSUPPORTED_OPERATION(52),
    WIN(53);

    public final int code;

    ErrorClass(int code) {
        this.code = code;
    }

    public Fault fault(String message) {
        return new Fault(this, message);
    }

    /** Throws unless a rule holds. */
    public void require(boolean rule, String otherwise) {
        if (!rule) throw fault(otherwise);
    }

    public static ErrorClass of(RuntimeException failure) {
        return switch (failure) {
            case Fault fault -> fault.errorClass;
            case TruncatedMessageException _ -> TRUNCATE;
            case CollectiveMismatchException _ -> NOT_SAME;
            case IllegalArgumentException _,
                    NullPointerException _,
                    IndexOutOfBoundsException _,
                    ArithmeticException _ -> ARG;
            default -> OTHER;
        };
    }
}
