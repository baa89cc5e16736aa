package io.rankwire.rdma.internal.ibverbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;

/** A zeroed C struct, with unsigned fields. */
record Struct(long address) implements AutoCloseable {
    static Struct allocate(int bytes) {
        return new Struct(NativeHeap.allocateZeroed(bytes));
    }

    Struct put8(int offset, int value) {
        Raw.ALL.set(JAVA_BYTE, address + offset, (byte) value);
        return this;
    }

    Struct put16(int offset, int value) {
        Raw.ALL.set(JAVA_SHORT_UNALIGNED, address + offset, (short) value);
        return this;
    }

    Struct put32(int offset, int value) {
        Raw.putInt(address + offset, value);
        return this;
    }

    Struct put64(int offset, long value) {
        Raw.putLong(address + offset, value);
        return this;
    }

    int get8(int offset) {
        return Raw.ALL.get(JAVA_BYTE, address + offset) & 0xff;
    }

    int get16(int offset) {
        return Raw.ALL.get(JAVA_SHORT_UNALIGNED, address + offset) & 0xffff;
    }

    int get32(int offset) {
        return Raw.getInt(address + offset);
    }

    long get64(int offset) {
        return Raw.getLong(address + offset);
    }

    @Override
    public void close() {
        NativeHeap.free(address);
    }
}
