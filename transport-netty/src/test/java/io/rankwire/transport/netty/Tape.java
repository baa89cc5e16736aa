package io.rankwire.transport.netty;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rankwire.internal.memory.Raw;
import io.rankwire.transport.netty.socket.Stream;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.Random;

/** A stream that plays given bytes in pieces of random length and then ends, and records what is written. */
final class Tape implements Stream {
    final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final Random random;
    private byte[] input = {};
    private int position;
    boolean ends = true;

    /** How many more bytes it takes. */
    int room = Integer.MAX_VALUE;

    Tape(Random random) {
        this.random = random;
    }

    Tape playing(byte[] bytes) {
        input = bytes;
        position = 0;
        return this;
    }

    @Override
    public int read(long address, int bytes) {
        if (position == input.length) return ends ? END : 0;
        int piece = Math.min(Math.min(bytes, input.length - position), 1 + random.nextInt(1 << random.nextInt(18)));
        MemorySegment.copy(input, position, Raw.ALL, JAVA_BYTE, address, piece);
        position += piece;
        return piece;
    }

    @Override
    public int write(long first, int firstBytes, long second, int secondBytes) {
        return take(first, firstBytes) + take(second, secondBytes);
    }

    private int take(long address, int bytes) {
        int taken = Math.min(bytes, room);
        room -= taken;
        written.writeBytes(Raw.ALL.asSlice(address, taken).toArray(JAVA_BYTE));
        return taken;
    }

    @Override
    public void onReady(Runnable handler) {}

    @Override
    public boolean establish() {
        return true;
    }

    @Override
    public boolean isConnected() {
        return true;
    }

    @Override
    public void awaitRoom(boolean wanted) {}

    @Override
    public void close() {}
}
