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
 *
 * <p>A step that the library takes for a {@link Purpose} has that in place of its operation, and the root of the program's
 * call. Each purpose has two codes: one for its first step, and one for the later ones.
 */
public final class Signature {
    /** The operation codes besides those of {@link #codeOf}. */
    public static final int NO_OPERATION = 0;

    public static final int USER_COMMUTATIVE = 62;
    public static final int USER_ORDERED = 63;

    private static final int FIRST_PURPOSE = 20;
    private static final Purpose[] PURPOSES = Purpose.values();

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

    public static long ofStep(long signature, Purpose purpose, boolean later, int root) {
        long code = FIRST_PURPOSE + 2L * purpose.ordinal() + (later ? 1 : 0);
        return (signature & ~(63L << 8 | 0xFFFFL << 15)) | code << 8 | (root & 0xFFFFL) << 15;
    }

    /** Null for a collective that the program called itself. */
    public static @Nullable Purpose purpose(long signature) {
        int code = (int) signature >>> 8 & 63;
        return code < FIRST_PURPOSE || code >= USER_COMMUTATIVE ? null : PURPOSES[(code - FIRST_PURPOSE) / 2];
    }

    /** Whether it shares its number with the collective before it. */
    public static boolean isLaterStep(long signature) {
        return (signature & 1 << 8) != 0 && purpose(signature) != null;
    }

    /** The built-in operator of a call, or null. */
    public static @Nullable Operator operator(long signature) {
        int code = (int) signature >>> 8 & 63;
        return code == NO_OPERATION || code >= FIRST_PURPOSE ? null : Operator.values()[code - 1];
    }

    public static boolean hasOwnOperation(long signature) {
        return ((int) signature >>> 8 & 63) >= USER_COMMUTATIVE;
    }

    /** The name of the method that the program called. */
    public static String method(long signature) {
        Purpose purpose = purpose(signature);
        return purpose != null ? purpose.method() : Collective.values()[(int) signature & 15].method();
    }

    private static String form(long signature) {
        Purpose purpose = purpose(signature);
        return purpose != null ? purpose.form() : method(signature);
    }

    /** Says how two members' calls differ, and what the rule is. */
    static String contrast(int member, long signature, int otherMember, long other) {
        String one = "rank " + member;
        String two = ", rank " + otherMember;
        if (!form(signature).equals(form(other))) {
            return one + " called " + form(signature) + two + " called " + form(other)
                    + "; every rank must call the same collectives in the same order";
        }
        String rule = "; every rank must pass the same ";
        if (root(signature) != root(other)) {
            return one + " passed root " + root(signature) + two + " passed root " + root(other) + rule + "root";
        }
        if (purpose(signature) != null) {
            return one + " and rank " + otherMember
                    + " are in different calls of it; threads that run collectives side by"
                    + " side must each use a dup()";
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
