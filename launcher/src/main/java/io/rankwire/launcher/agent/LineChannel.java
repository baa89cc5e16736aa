package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.KeyExchange;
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
public final class LineChannel implements Channel {
    private static final String MARK = "@rankwire-" + Frame.VERSION + " ";

    private final BufferedReader in;
    private final OutputStream out;
    private @Nullable Seal sending;
    private @Nullable Seal receiving;

    public LineChannel(InputStream in, OutputStream out) {
        this.in = new BufferedReader(new InputStreamReader(in, StandardCharsets.ISO_8859_1));
        this.out = out;
    }

    /**
     * Agrees on keys with the other end, which must call this at the same point, and encrypts all later frames. It is
     * for a channel that others can read. The receiving thread calls it, before any other sends.
     */
    @Override
    public synchronized void encrypt() throws IOException {
        var keys = new KeyExchange();
        send(new Frame(Frame.Kind.KEY, -1, 0, keys.publicKey()));
        Frame theirs = receive();
        if (theirs == null || theirs.kind() != Frame.Kind.KEY)
            throw new IOException("the other end sent no public key");
        byte[] agreed = keys.agree(theirs.body());
        sending = new Seal(agreed, keys.publicKey());
        receiving = new Seal(agreed, theirs.body());
    }

    @Override
    public synchronized void send(Frame frame) {
        try {
            byte[] bytes = sending == null ? frame.encode() : sending.close(frame.encode());
            out.write((MARK + Base64.getEncoder().encodeToString(bytes) + "\n").getBytes(StandardCharsets.ISO_8859_1));
            out.flush();
        } catch (IOException broken) {
            // The receiving thread finds the channel's end, and deals with it.
        }
    }

    @Override
    public @Nullable Frame receive() throws IOException {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            int mark = line.indexOf(MARK);
            if (mark < 0) continue;
            try {
                byte[] bytes = Base64.getDecoder().decode(line.substring(mark + MARK.length()));
                return Frame.read(new ByteArrayInputStream(receiving == null ? bytes : receiving.open(bytes)));
            } catch (IllegalArgumentException e) {
                throw new IOException("a damaged frame arrived", e);
            }
        }
        return null;
    }
}
