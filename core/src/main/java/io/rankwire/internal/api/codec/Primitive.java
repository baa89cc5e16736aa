package io.rankwire.internal.api.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The formats of Java's primitive types. Floating-point values keep all their bits. */
enum Primitive implements Format {
    BOOLEAN(boolean.class, Boolean.class, 1),
    BYTE(byte.class, Byte.class, Byte.BYTES),
    SHORT(short.class, Short.class, Short.BYTES),
    CHAR(char.class, Character.class, Character.BYTES),
    INT(int.class, Integer.class, Integer.BYTES),
    LONG(long.class, Long.class, Long.BYTES),
    FLOAT(float.class, Float.class, Float.BYTES),
    DOUBLE(double.class, Double.class, Double.BYTES);

    final Class<?> type;
    final Class<?> box;
    final int bytes;

    Primitive(Class<?> type, Class<?> box, int bytes) {
        this.type = type;
        this.box = box;
        this.bytes = bytes;
    }

    /** That of a primitive type or of its box, or else null. */
    static @Nullable Primitive of(Class<?> type) {
        for (Primitive primitive : values()) {
            if (primitive.type == type || primitive.box == type) return primitive;
        }
        return null;
    }

    @Override
    public void write(Output out, @Nullable Object boxed) throws IOException {
        Object value = requireNonNull(boxed);
        switch (this) {
            case BOOLEAN -> out.putByte((Boolean) value ? 1 : 0);
            case BYTE -> out.putByte((Byte) value);
            case SHORT -> out.putShort((Short) value);
            case CHAR -> out.putShort((short) ((Character) value).charValue());
            case INT -> out.putInt((Integer) value);
            case LONG -> out.putLong((Long) value);
            case FLOAT -> out.putInt(Float.floatToRawIntBits((Float) value));
            case DOUBLE -> out.putLong(Double.doubleToRawLongBits((Double) value));
        }
    }

    @Override
    public Object read(Input in) throws IOException {
        return switch (this) {
            case BOOLEAN -> in.getBoolean();
            case BYTE -> in.getByte();
            case SHORT -> in.getShort();
            case CHAR -> (char) in.getShort();
            case INT -> in.getInt();
            case LONG -> in.getLong();
            case FLOAT -> Float.intBitsToFloat(in.getInt());
            case DOUBLE -> Double.longBitsToDouble(in.getLong());
        };
    }

    @Override
    public void define(StringBuilder text, Set<Object> seen) {
        text.append(name().toLowerCase(Locale.ROOT));
    }
}
