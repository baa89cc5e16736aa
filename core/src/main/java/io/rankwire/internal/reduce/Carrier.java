package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ElementType;
import java.lang.reflect.Array;

/** The primitive type whose arrays hold an element type. */
enum Carrier {
    BYTE(byte[].class, 0),
    SHORT(short[].class, 1),
    CHAR(char[].class, 1),
    INT(int[].class, 2),
    LONG(long[].class, 3),
    FLOAT(float[].class, 2),
    DOUBLE(double[].class, 3);

    final Class<?> arrayClass;
    final int shift;

    Carrier(Class<?> arrayClass, int shift) {
        this.arrayClass = arrayClass;
        this.shift = shift;
    }

    static Carrier of(ElementType type) {
        return switch (type) {
            case BYTE, BOOLEAN -> BYTE;
            case SHORT, FLOAT16, BFLOAT16 -> SHORT;
            case CHAR -> CHAR;
            case INT -> INT;
            case LONG -> LONG;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
        };
    }

    Object newArray(int bytes) {
        return Array.newInstance(arrayClass.componentType(), bytes >> shift);
    }
}
