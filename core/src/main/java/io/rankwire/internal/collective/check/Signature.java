package io.rankwire.internal.collective.check;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.reduce.Operator;
import org.jspecify.annotations.Nullable;

/**
 * What all members must agree on in one call, in a word that travels with its every message and can be read back.
 *
 * <pre>
 * bits 0-3 collective   4-7 type   8-13 operation   14 uneven   15-30 root   31-63 count, or a hash of uneven counts
 * </pre>
 */
public final class Signature {
    /** The operation codes besides those of {@link #codeOf}. */
    public static final int NO_OPERATION = 0;

    public static final int USER_COMMUTATIVE = 62;
    public static final int USER_ORDERED = 63;

    private Signature() {}

    public static int codeOf(Operator operator) {
        return operator.ordinal() + 1;
    }

    public static long of(
            Collective collective, ElementType type, int operation, boolean uneven, int root, long count) {
        return collective.ordinal()
                | type.code() << 4
                | operation << 8
                | (uneven ? 1 << 14 : 0)
                | (root & 0xFFFFL) << 15
                | count << 31;
    }

    /** The built-in operator of a call, or null. */
    public static @Nullable Operator operator(long signature) {
        int code = (int) signature >>> 8 & 63;
        return code == NO_OPERATION || code >= USER_COMMUTATIVE ? null : Operator.values()[code - 1];
    }

    public static boolean hasOwnOperation(long signature) {
        return ((int) signature >>> 8 & 63) >= USER_COMMUTATIVE;
    }

    static String method(long signature) {
        return Collective.values()[(int) signature & 15].method();
    }

    /** Says how two members' calls differ, and what the rule is. */
    static String contrast(int member, long signature, int otherMember, long other) {
        String one = "rank " + member;
        String two = ", rank " + otherMember;
        if (!method(signature).equals(method(other))) {
            return one + " called " + method(signature) + two + " called " + method(other)
                    + "; every rank must call the same collectives in the same order";
        }
        String rule = "; every rank must pass the same ";
        if (root(signature) != root(other)) {
            return one + " passed root " + root(signature) + two + " passed root " + root(other) + rule + "root";
        }
        if (!operation(signature).equals(operation(other))) {
            return one + " passed " + operation(signature) + two + " passed " + operation(other) + rule + "operation";
        }
        if (isUneven(signature) && isUneven(other) && type(signature) == type(other)) {
            return one + " and rank " + otherMember + " passed Blocks with different counts" + rule + "Blocks";
        }
        return one + " passed " + data(signature) + two + " passed " + data(other) + rule
                + (type(signature) == type(other) ? "count" : "type");
    }

    static ElementType type(long signature) {
        return ElementType.ofCode((int) signature >>> 4 & 15);
    }

    private static boolean isUneven(long signature) {
        return (signature & 1 << 14) != 0;
    }

    private static int root(long signature) {
        return (int) (signature >>> 15) & 0xFFFF;
    }

    private static String data(long signature) {
        return (isUneven(signature) ? "Blocks of" : Long.toString(signature >>> 31)) + " " + type(signature);
    }

    private static String operation(long signature) {
        int code = (int) signature >>> 8 & 63;
        return switch (code) {
            case NO_OPERATION -> "no operation";
            case USER_COMMUTATIVE -> "a commutative operation of its own";
            case USER_ORDERED -> "a non-commutative operation of its own";
            default -> Operator.values()[code - 1].name();
        };
    }
}
