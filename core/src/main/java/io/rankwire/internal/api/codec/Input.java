package io.rankwire.internal.api.codec;

import java.io.IOException;

/** The bytes of one value as it is decoded. Every length in them is checked before anything is made for it. */
final class Input {
    /** In place of a head's number. */
    static final int NULL = -1;

    private static final int LONGEST_HEAD_BITS = 35;

    final byte[] bytes;
    private int position;
    private int depth;

    /**
     * How many more elements its arrays and collections may have in all. Each has a first byte of its own, so nested ones
     * cannot all claim the same bytes.
     */
    private long elementsLeft;

    Input(byte[] bytes) {
        this.bytes = bytes;
        this.elementsLeft = bytes.length;
    }

    static CodecException damaged(String problem) {
        return new CodecException("it is damaged: " + problem);
    }

    /** Passes over so many bytes, and returns the index of the first. */
    int take(long count) throws IOException {
        if (count > bytes.length - position) throw damaged("it ends in the middle of a value");
        int start = position;
        position += (int) count;
        return start;
    }

    byte getByte() throws IOException {
        return bytes[take(Byte.BYTES)];
    }

    boolean getBoolean() throws IOException {
        byte value = getByte();
        if (value != 0 && value != 1) throw damaged("a boolean is " + value);
        return value == 1;
    }

    short getShort() throws IOException {
        return (short) Output.SHORTS.get(bytes, take(Short.BYTES));
    }

    int getInt() throws IOException {
        return (int) Output.INTS.get(bytes, take(Integer.BYTES));
    }

    long getLong() throws IOException {
        return (long) Output.LONGS.get(bytes, take(Long.BYTES));
    }

    /** The number that begins a value, or {@link #NULL}. */
    long getHead() throws IOException {
        long head = 0;
        for (int shift = 0; shift < LONGEST_HEAD_BITS; shift += 7) {
            byte group = getByte();
            head |= (group & 0x7FL) << shift;
            if (group >= 0) return head - 1;
        }
        throw damaged("a length has no end");
    }

    /** A head that picks one of so many. */
    int getChoice(int choices) throws IOException {
        long choice = getHead();
        if (choice >= choices) throw damaged("it picks number " + choice + " of " + choices);
        return (int) choice;
    }

    /** A head that counts elements. */
    int getCount() throws IOException {
        long count = getHead();
        if (count > Math.min(elementsLeft, bytes.length - position))
            throw damaged("it claims " + count + " elements, more than its bytes can hold");
        if (count > 0) elementsLeft -= count;
        return (int) count;
    }

    /** Begins a value that holds others. */
    void descend() throws IOException {
        if (++depth > Output.MAX_DEPTH) throw damaged("it is nested more than " + Output.MAX_DEPTH + " deep");
    }

    void ascend() {
        depth--;
    }

    void checkEnd() throws IOException {
        if (position < bytes.length) throw damaged((bytes.length - position) + " bytes follow its end");
    }
}
