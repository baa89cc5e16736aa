package io.rankwire.internal.control;

import java.io.File;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** The standard input of a rank 0 that is not on {@code jrun}'s host. At its first use it makes a file, to ask for bytes. */
public final class InputOnDemand extends FilterInputStream {
    /** A system property with the file's path. */
    public static final String WISH = "io.rankwire.input.wish";

    private final File wish;
    private volatile boolean asked;

    private InputOnDemand(InputStream in, File wish) {
        super(in);
        this.wish = wish;
    }

    static void install(String wish) {
        System.setIn(new InputOnDemand(System.in, new File(wish)));
    }

    @Override
    public int read() throws IOException {
        return ask().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return ask().read(bytes, offset, length);
    }

    @Override
    public long skip(long count) throws IOException {
        return ask().skip(count);
    }

    @Override
    public int available() throws IOException {
        return ask().available();
    }

    private InputStream ask() throws IOException {
        if (!asked) {
            var _ = wish.createNewFile();
            asked = true;
        }
        return in;
    }
}
