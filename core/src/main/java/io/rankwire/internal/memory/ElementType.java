package io.rankwire.internal.memory;

/** The kinds of element that spans hold. The ordinal travels in message headers, so new ones go last. */
public enum ElementType {
    /** Its code is 0, which matches every type in a message. */
    BYTE(1),
    BOOLEAN(1),
    SHORT(2),
    CHAR(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
    FLOAT16(2),
    BFLOAT16(2);

    private static final ElementType[] ALL = values();

    private final int bytes;

    ElementType(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    public int code() {
        return ordinal();
    }

    public static ElementType ofCode(int code) {
        return ALL[code];
    }
}
