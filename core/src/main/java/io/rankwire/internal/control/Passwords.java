package io.rankwire.internal.control;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/**
 * Opens the {@link Link} between a rank and the agent that started it, with two random words from the rank's environment.
 *
 * <pre>
 * rank   | first word |
 * agent  | second word | version | wants TLS |
 * </pre>
 *
 * This suits loopback alone, where only root can listen in. Whoever takes the port of an agent that has ended learns the first
 * word, which then opens nothing. A {@link Handshake} would have each JVM load the security providers, a tenth of its start.
 */
public final class Passwords implements Link.Opener {
    private static final int WORD_BYTES = 16;

    /** Of both words. */
    public static final int BYTES = 2 * WORD_BYTES;

    private final byte[] call;
    private final byte[] answer;
    private final byte[] secret;

    /** {@code secret} is the job's, which is never sent. */
    public Passwords(byte[] random, byte[] secret) {
        this.secret = secret;
        call = Arrays.copyOfRange(random, 0, WORD_BYTES);
        answer = Arrays.copyOfRange(random, WORD_BYTES, BYTES);
    }

    static Passwords parse(String text) {
        byte[] all = HexFormat.of().parseHex(text);
        return new Passwords(all, Arrays.copyOfRange(all, BYTES, all.length));
    }

    /** With the secret. */
    String text() {
        HexFormat hex = HexFormat.of();
        return hex.formatHex(call).concat(hex.formatHex(answer)).concat(hex.formatHex(secret));
    }

    byte[] secret() {
        return secret;
    }

    Link asAgent(PatientSocket socket, boolean encrypted, Supplier<SSLContext> tls) throws IOException {
        if (!MessageDigest.isEqual(call, socket.getInputStream().readNBytes(WORD_BYTES)))
            throw new Handshake.Rejected("wrong password");
        socket.getOutputStream()
                .write(ByteBuffer.allocate(WORD_BYTES + 2)
                        .put(answer)
                        .put((byte) Frame.VERSION)
                        .put((byte) (encrypted ? 1 : 0))
                        .array());
        return new Link(socket, encrypted ? JobTls.wrap(socket.becomePatient(), tls.get(), false) : socket, secret);
    }

    /** The rank's part. */
    @Override
    public Link open(PatientSocket socket) throws IOException {
        try {
            socket.setTcpNoDelay(true);
            socket.getOutputStream().write(call);
            byte[] heard = socket.getInputStream().readNBytes(WORD_BYTES + 2);
            if (heard.length < WORD_BYTES + 2) throw new ProtocolException("the connection ended during the handshake");
            if (!MessageDigest.isEqual(answer, Arrays.copyOf(heard, WORD_BYTES))) throw new Handshake.Foreign();
            if (heard[WORD_BYTES] != Frame.VERSION)
                throw new Handshake.Rejected("it runs another version of Rankwire; use the same one for all ranks");
            boolean encrypted = heard[WORD_BYTES + 1] != 0;
            return new Link(
                    socket,
                    encrypted ? JobTls.wrap(socket.becomePatient(), JobTls.context(secret), true) : socket,
                    secret);
        } catch (IOException | RuntimeException | Error e) {
            socket.close();
            throw e;
        }
    }
}
