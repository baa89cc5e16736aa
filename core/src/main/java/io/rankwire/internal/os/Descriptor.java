package io.rankwire.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Streams over a blocking file descriptor that this process inherited, which Java has no public way to open. */
public record Descriptor(int number) {
    public InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] target, int offset, int bytes) throws IOException {
                if (bytes == 0) return 0;
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment buffer = arena.allocate(bytes);
                    int read = transfer("read", buffer);
                    MemorySegment.copy(buffer, JAVA_BYTE, 0, target, offset, read);
                    return read == 0 ? -1 : read;
                }
            }
        };
    }

    public OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] source, int offset, int bytes) throws IOException {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment rest = arena.allocate(bytes);
                    MemorySegment.copy(source, offset, rest, JAVA_BYTE, 0, bytes);
                    while (rest.byteSize() > 0) rest = rest.asSlice(transfer("write", rest));
                }
            }
        };
    }

    private int transfer(String function, MemorySegment buffer) throws IOException {
        while (true) {
            long bytes =
                    Libc.callWithErrno(Libc.function(function), number, buffer.address(), buffer.byteSize(), 0, 0, 0);
            if (bytes >= 0) return (int) bytes;
            int errno = Libc.errno();
            if (errno != Libc.EINTR) {
                throw new IOException("cannot " + function + " descriptor " + number + ": " + Libc.describe(errno));
            }
        }
    }
}
