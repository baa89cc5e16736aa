package io.rankwire;

import io.rankwire.internal.api.span.BuiltinType;
import io.rankwire.internal.memory.ElementType;

/** The type of a {@link Span}'s elements. Each is one object, and its {@code toString()} is its name. */
public sealed interface DataType permits BuiltinType {
    /** Java's {@code byte}. */
    DataType BYTE = new BuiltinType(ElementType.BYTE);

    /** Java's {@code boolean}; in native memory a byte that is 0 or 1. */
    DataType BOOLEAN = new BuiltinType(ElementType.BOOLEAN);

    /** Java's {@code short}. */
    DataType SHORT = new BuiltinType(ElementType.SHORT);

    /** Java's {@code char}, an unsigned number to reductions. */
    DataType CHAR = new BuiltinType(ElementType.CHAR);

    /** Java's {@code int}. */
    DataType INT = new BuiltinType(ElementType.INT);

    /** Java's {@code long}. */
    DataType LONG = new BuiltinType(ElementType.LONG);

    /** Java's {@code float}. */
    DataType FLOAT = new BuiltinType(ElementType.FLOAT);

    /** Java's {@code double}. */
    DataType DOUBLE = new BuiltinType(ElementType.DOUBLE);

    /** IEEE 754 half precision, as {@link Float#floatToFloat16} makes it. See {@link Span#as}. */
    DataType FLOAT16 = new BuiltinType(ElementType.FLOAT16);

    /** The upper 16 bits of a {@code float}. See {@link Span#as}. */
    DataType BFLOAT16 = new BuiltinType(ElementType.BFLOAT16);

    /** {@return the size of one element} */
    int bytes();
}
