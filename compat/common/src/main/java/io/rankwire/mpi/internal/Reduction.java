package io.rankwire.mpi.internal;

import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An operation on one datatype's packed items.
 *
 * @param element what Rankwire is to take the bytes for
 * @param builtIn whether {@code op} is one of Rankwire's own, which windows can apply
 * @param local does the same without communication
 */
public record Reduction(DataType element, Op op, boolean builtIn, Op.Combiner local) {
    public static Reduction of(Operator operator, Layout layout) {
        return switch (operator) {
            case Operator.Builtin builtin -> of(builtin, layout.size == 0 ? null : layout.basic, layout);
            case Operator.OnElements(Operator.Builtin builtin) ->
                of(builtin, layout.basic == null ? null : layout.basic.scalar(), layout);
            case Operator.User user -> of(user, layout);
        };
    }

    /** Replaces the items of {@code right} with {@code left ∘ right}. */
    public void fold(Span left, Span right) {
        Span result = Memory.copyOf(right);
        if (result.bytes() > 0) local.combine(Memory.copyOf(left).segment(), result.segment());
        result.copyTo(right);
    }

    private static Reduction of(Operator.Builtin operator, @Nullable Basic basic, Layout layout) {
        if (layout.size == 0) return new Reduction(DataType.BYTE, Op.BIT_OR, true, (_, _) -> {});
        if (basic == Basic.BOOLEAN && !isDefined(operator, basic)) {
            // To Open MPI these are bytes. A sum could be neither true nor false.
            Operator.Builtin logical = switch (operator) {
                case MAX, BOR -> Operator.Builtin.LOR;
                case MIN, PROD, BAND -> Operator.Builtin.LAND;
                case BXOR -> Operator.Builtin.LXOR;
                default -> operator;
            };
            if (logical != operator) return of(logical, basic, layout);
        }
        if (basic == null || !isDefined(operator, basic)) {
            throw ErrorClass.OP.fault(operator + " is not defined on " + (basic == null ? "a mix of types" : basic));
        }
        Op.Combiner local = (left, right) -> Arithmetic.combine(operator, basic, left, right);
        boolean compares = operator == Operator.Builtin.MAX || operator == Operator.Builtin.MIN;
        if (basic.isMixed()
                || (basic == Basic.UNSIGNED_BYTE && compares)
                || (basic.isComplex() && operator == Operator.Builtin.PROD)) {
            return new Reduction(
                    DataType.BYTE, Op.of(DataType.BYTE, basic.bytes(), local).commutative(), false, local);
        }
        Op op = switch (operator) {
            case MAX -> Op.MAX;
            case MIN -> Op.MIN;
            case SUM -> Op.SUM;
            case PROD -> Op.PRODUCT;
            case LAND -> Op.AND;
            case LOR -> Op.OR;
            case LXOR -> Op.XOR;
            case BAND -> Op.BIT_AND;
            case BOR -> Op.BIT_OR;
            case BXOR -> Op.BIT_XOR;
            case MAXLOC -> Op.MAXLOC;
            case MINLOC -> Op.MINLOC;
            case REPLACE, NO_OP -> throw new AssertionError(operator);
        };
        return new Reduction(basic.first, op, true, local);
    }

    private static boolean isDefined(Operator.Builtin operator, Basic basic) {
        if (basic == Basic.PACKED || basic == Basic.OBJECT) return false;
        boolean number = basic.second == null && basic != Basic.BOOLEAN;
        boolean integer = number && !basic.isFloating();
        return switch (operator) {
            case MAX, MIN -> number;
            case SUM, PROD -> number || basic.isComplex();
            case LAND, LOR, LXOR -> integer || basic == Basic.BOOLEAN;
            case BAND, BOR, BXOR -> integer;
            case MAXLOC, MINLOC -> basic.isPair();
            case REPLACE, NO_OP -> false;
        };
    }

    private static Reduction of(Operator.User user, Layout layout) {
        Op.Combiner local = (left, right) -> {
            int count = Math.toIntExact(right.byteSize() / layout.size);
            byte[] result = spread(right, layout, count);
            user.combiner().combine(spread(left, layout, count), result, count);
            layout.select(Span.of(result), 0, count).copyTo(Span.of(right, DataType.BYTE));
        };
        Op op = Op.of(DataType.BYTE, Math.toIntExact(Math.max(1, layout.size)), local);
        return new Reduction(DataType.BYTE, user.commutes() ? op.commutative() : op, false, local);
    }

    private static byte[] spread(MemorySegment packed, Layout layout, int count) {
        byte[] items = new byte[Math.toIntExact(Math.max(layout.end(count), count * layout.extent))];
        Span.of(packed, DataType.BYTE).copyTo(layout.select(Span.of(items), 0, count));
        return items;
    }
}
