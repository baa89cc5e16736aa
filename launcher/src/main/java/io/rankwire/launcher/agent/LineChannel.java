package io.rankwire.launcher.agent;

import io.rankwire.internal.bootstrap.Frame;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * Frames over an agent's standard input and output, each a marked line of Base64.
 *
 * <p>Lines, because {@code srun} passes output on by the line; marked, because login scripts print things too.
 */
public final class LineChannel {
    private static final String MARK = "@rankwire-" + Frame.VERSION + " ";

    private final BufferedReader in;
    private final OutputStream out;

    public LineChannel(InputStream in, OutputStream out) {
        this.in = new BufferedReader(new InputStreamReader(in, StandardCharsets.ISO_8859_1));
        this.out = out;
    }

    public synchronized void send(Frame frame) {
        try {
            out.write((MARK + Base64.getEncoder().encodeToString(frame.encode()) + "\n")
                    .getBytes(StandardCharsets.ISO_8859_1));
            out.flush();
        } catch (IOException broken) {
            // The receiving thread finds the channel's end, and deals with it.
        }
    }

    /** The next frame, or null at the end. */
    public @Nullable Frame receive() throws IOException {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            int mark = line.indexOf(MARK);
            if (mark < 0) continue;
            try {
                return Frame.read(
                        new ByteArrayInputStream(Base64.getDecoder().decode(line.substring(mark + MARK.length()))));
            } catch (IllegalArgumentException e) {
                throw new IOException("a damaged frame arrived", e);
            }
        }
        return null;
    }
}
