package io.rankwire.internal.hosting;

import java.io.IOException;
import java.io.InputStream;

/** Stands in for {@code System.in}, and passes each call to the stream of the rank that makes it. */
final class DividedInput extends InputStream {
    private static InputStream callers() {
        HostedRank rank = HostedRank.current();
        return rank == null ? nullInputStream() : rank.in;
    }

    @Override
    public int read() throws IOException {
        return callers().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return callers().read(bytes, offset, length);
    }

    @Override
    public int available() throws IOException {
        return callers().available();
    }

    @Override
    public void close() throws IOException {
        callers().close();
    }
}
