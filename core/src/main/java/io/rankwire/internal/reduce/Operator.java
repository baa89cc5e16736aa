package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ElementType;

/** The built-in reductions, all commutative. The ordinal travels in message headers, so new ones go last. */
public enum Operator {
    SUM,
    PRODUCT,
    MIN,
    MAX,
    /** Combines as {@link #SUM}, within the steps of a {@link Mean}. */
    AVERAGE,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    /** Like the other logical operators, takes any non-zero value as true and gives 0 or 1. */
    AND,
    OR,
    XOR,
    /** On (value, location) pairs. The lowest location wins a tie, and NaN wins as it does in {@link Math#min}. */
    MINLOC,
    MAXLOC;

    public boolean supports(ElementType type) {
        boolean integer = type == ElementType.BYTE
                || type == ElementType.SHORT
                || type == ElementType.CHAR
                || type == ElementType.INT
                || type == ElementType.LONG;
        return switch (this) {
            case SUM, PRODUCT, MIN, MAX, AVERAGE, MINLOC, MAXLOC -> type != ElementType.BOOLEAN;
            case BIT_AND, BIT_OR, BIT_XOR -> integer;
            case AND, OR, XOR -> integer || type == ElementType.BOOLEAN;
        };
    }

    /** Elements in a unit. */
    public int width() {
        return this == MINLOC || this == MAXLOC ? 2 : 1;
    }
}
