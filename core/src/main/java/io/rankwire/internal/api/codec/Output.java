package io.rankwire.internal.api.codec;

import io.rankwire.Span;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The bytes of one value as it is encoded. They lie in chunks and are sent from there, so none is copied as it grows. */
final class Output {
    static final int MAX_DEPTH = 1000;
    static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private static final int FIRST_CHUNK_BYTES = 128;

    /** Under half of the collector's smallest region, past which an array takes whole regions. */
    private static final int LONGEST_CHUNK_BYTES = 128 << 10;

    private static final int LONGEST_HEAD_BYTES = 5;

    private final long limitBytes;
    private final List<Span> full = new ArrayList<>();
    private long fullBytes;
    private byte[] chunk = new byte[FIRST_CHUNK_BYTES];
    private int position;
    private int depth;

    Output(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    void putByte(int value) throws IOException {
        makeRoom(Byte.BYTES);
        chunk[position++] = (byte) value;
    }

    void putShort(short value) throws IOException {
        makeRoom(Short.BYTES);
        SHORTS.set(chunk, position, value);
        position += Short.BYTES;
    }

    void putInt(int value) throws IOException {
        makeRoom(Integer.BYTES);
        INTS.set(chunk, position, value);
        position += Integer.BYTES;
    }

    void putLong(long value) throws IOException {
        makeRoom(Long.BYTES);
        LONGS.set(chunk, position, value);
        position += Long.BYTES;
    }

    void putNull() throws IOException {
        putByte(0);
    }

    /** Begins a value that is not null. */
    void putHead(long number) throws IOException {
        makeRoom(LONGEST_HEAD_BYTES);
        long rest = number + 1;
        for (; rest >= 0x80; rest >>>= 7) chunk[position++] = (byte) (rest | 0x80);
        chunk[position++] = (byte) rest;
    }

    void put(byte[] bytes) throws IOException {
        if (bytes.length > chunk.length - position) {
            put(MemorySegment.ofArray(bytes));
            return;
        }
        System.arraycopy(bytes, 0, chunk, position, bytes.length);
        position += bytes.length;
    }

    void put(MemorySegment bytes) throws IOException {
        for (long done = 0; done < bytes.byteSize(); ) {
            makeRoom(1);
            int length = (int) Math.min(bytes.byteSize() - done, chunk.length - position);
            MemorySegment.copy(bytes, done, MemorySegment.ofArray(chunk), position, length);
            position += length;
            done += length;
        }
    }

    /** Begins a value that holds others. */
    void descend() throws IOException {
        if (++depth > MAX_DEPTH)
            throw new CodecException("it is nested more than " + MAX_DEPTH + " deep, or it holds itself");
    }

    void ascend() {
        depth--;
    }

    Span finish() {
        full.add(Span.of(chunk, 0, position));
        return full.size() == 1 ? full.getFirst() : Span.concat(full);
    }

    private void makeRoom(int bytes) throws IOException {
        if (bytes > chunk.length - position) nextChunk();
    }

    private void nextChunk() throws IOException {
        full.add(Span.of(chunk, 0, position));
        fullBytes += position;
        if (fullBytes > limitBytes)
            throw new CodecException("it is past the codec's limit of " + limitBytes + " bytes; see Codec.withLimit");
        chunk = new byte[Math.min(2 * chunk.length, LONGEST_CHUNK_BYTES)];
        position = 0;
    }
}
