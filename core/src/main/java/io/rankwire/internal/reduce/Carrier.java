package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.ElementType;
import java.lang.reflect.Array;

/** The primitive type whose arrays hold an element type, and its twin (see {@link Kernel}). */
enum Carrier {
    /** Has no twin, so its fold is right but scalar. */
    BYTE(byte[].class, byte[].class, 0),
    SHORT(short[].class, char[].class, 1),
    CHAR(char[].class, short[].class, 1),
    INT(int[].class, float[].class, 2),
    LONG(long[].class, double[].class, 3),
    FLOAT(float[].class, int[].class, 2),
    DOUBLE(double[].class, long[].class, 3);

    final Class<?> arrayClass;
    final Class<?> twinClass;
    final int shift;

    Carrier(Class<?> arrayClass, Class<?> twinClass, int shift) {
        this.arrayClass = arrayClass;
        this.twinClass = twinClass;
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

    Object newTwin(int bytes) {
        return Array.newInstance(twinClass.componentType(), bytes >> shift);
    }
}
