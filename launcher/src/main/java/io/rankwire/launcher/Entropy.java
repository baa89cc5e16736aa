package io.rankwire.launcher;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Random bytes for keys, from where {@code SecureRandom} gets its own. Loading that would hold up the ranks for 17 ms. */
public final class Entropy {
    private Entropy() {}

    public static byte[] bytes(int count) {
        try (var kernel = new DataInputStream(new FileInputStream("/dev/urandom"))) {
            byte[] bytes = new byte[count];
            kernel.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
