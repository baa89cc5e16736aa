package io.rankwire.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;

/** Reads a file that a user has written. */
public final class TextFile {
    private TextFile() {}

    /** Throws {@link IllegalArgumentException} with the file's name, unless it is UTF-8 text within the limit. */
    public static String read(String file, int maxMebibytes) {
        try (var in = new FileInputStream(file)) {
            byte[] bytes = in.readNBytes((maxMebibytes << 20) + 1);
            if (bytes.length > maxMebibytes << 20)
                throw new IllegalArgumentException(file + " is larger than " + maxMebibytes + " MiB");
            String text = new String(bytes, UTF_8);
            if (text.indexOf('\0') >= 0)
                throw new IllegalArgumentException(
                        file + ":1: this is UTF-16 or binary, not UTF-8 text; save it as UTF-8");
            return text.replace("\uFEFF", "");
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + e.getMessage(), e);
        }
    }
}
