package io.rankwire.internal.bootstrap;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * Both ends prove that they know the secret, without sending it. Every message has a fixed length.
 *
 * <pre>
 * server  "RWIR", version, wants TLS, nonce       the greeting
 * client  wants TLS, nonce                        the answer
 *         proof("client", greeting, answer)
 * server  proof("server", greeting, answer)       or zeros, if the client's was wrong
 * </pre>
 *
 * TLS follows if either end wants it.
 */
final class Handshake {
    private static final byte[] MAGIC = {'R', 'W', 'I', 'R'};
    private static final int VERSION_AT = 4;
    private static final int TLS_AT = 5;
    private static final int GREETING_BYTES = 6 + Secrets.BYTES;
    private static final int ANSWER_BYTES = 1 + Secrets.BYTES;

    /** The other end is a rendezvous, but not one that this rank can join, so trying again is useless. */
    static final class Rejected extends ProtocolException {
        private static final long serialVersionUID = 1;

        Rejected(String message) {
            super(message);
        }
    }

    private Handshake() {}

    static Socket asServer(Socket socket, byte[] secret, boolean tls) throws IOException {
        byte[] greeting = concat(concat(MAGIC, new byte[] {Frame.VERSION, flag(tls)}), Secrets.random());
        socket.getOutputStream().write(greeting);
        byte[] answer = read(socket, ANSWER_BYTES);
        if (!MessageDigest.isEqual(read(socket, Secrets.BYTES), Secrets.proof(secret, "client", greeting, answer))) {
            socket.getOutputStream().write(new byte[Secrets.BYTES]);
            throw new Rejected("wrong secret");
        }
        socket.getOutputStream().write(Secrets.proof(secret, "server", greeting, answer));
        return tls || answer[0] != 0 ? JobTls.wrap(socket, secret, false) : socket;
    }

    static Socket asClient(Socket socket, byte[] secret, boolean tls) throws IOException {
        byte[] greeting = read(socket, GREETING_BYTES);
        if (!Arrays.equals(greeting, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw new ProtocolException("another kind of server listens there");
        }
        if (greeting[VERSION_AT] != Frame.VERSION) {
            throw new Rejected("it runs another version of Rankwire; use the same one for all ranks");
        }
        byte[] answer = concat(new byte[] {flag(tls)}, Secrets.random());
        socket.getOutputStream().write(concat(answer, Secrets.proof(secret, "client", greeting, answer)));
        if (!MessageDigest.isEqual(read(socket, Secrets.BYTES), Secrets.proof(secret, "server", greeting, answer))) {
            throw new Rejected("it has another secret; give all ranks of a job the same one");
        }
        return tls || greeting[TLS_AT] != 0 ? JobTls.wrap(socket, secret, true) : socket;
    }

    private static byte[] read(Socket socket, int bytes) throws IOException {
        byte[] read = socket.getInputStream().readNBytes(bytes);
        if (read.length < bytes) throw new ProtocolException("the connection ended during the handshake");
        return read;
    }

    private static byte flag(boolean set) {
        return (byte) (set ? 1 : 0);
    }

    private static byte[] concat(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }
}
