package io.rankwire.internal.control;

import io.rankwire.internal.settings.Encryption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Both ends prove that they know a key, without sending it. Every message has a fixed length.
 *
 * <pre>
 * server  "RWIR", version, wants TLS, nonce              the greeting
 * client  wants TLS, guest, nonce                        the answer
 *         proof("client", greeting, answer)
 * server  secret ^ proof("secret", greeting, answer)     the gift; zeros but for a guest
 *         proof("server", greeting, answer, gift)        or zeros, if the client's was wrong
 * </pre>
 *
 * TLS follows if either end wants it. The proofs cover both wishes, so nobody on the way can strike one out.
 *
 * <p>The key is the job's secret, except for a guest: a rank that does not know the secret yet, but has agreed on a key
 * of its own with the server.
 */
final class Handshake {
    private static final byte[] MAGIC = {'R', 'W', 'I', 'R'};
    private static final int VERSION_AT = 4;
    private static final int TLS_AT = 5;
    private static final int GREETING_BYTES = 6 + Secrets.BYTES;
    private static final int GUEST_AT = 1;
    private static final int ANSWER_BYTES = 1 + Integer.BYTES + Secrets.BYTES;
    private static final int NO_GUEST = -1;

    /** What a client proves: the job's secret, or the key of the guest of this number. */
    @SuppressWarnings("ArrayRecordComponent")
    record Pass(byte[] key, int guest) {
        static Pass of(byte[] secret) {
            return new Pass(secret, NO_GUEST);
        }
    }

    /** The guests that a server expects. Many threads ask at once. */
    interface Guests {
        Guests NONE = _ -> null;

        byte @Nullable [] keyOf(int guest) throws IOException;
    }

    /** The other end is a rendezvous, but not one that this rank can join, so trying again is useless. */
    static final class Rejected extends ProtocolException {
        private static final long serialVersionUID = 1;

        Rejected(String message) {
            super(message);
        }
    }

    /** The other end is no rendezvous. */
    static final class Foreign extends ProtocolException {
        private static final long serialVersionUID = 1;

        Foreign() {
            super("another kind of server listens there");
        }
    }

    private Handshake() {}

    static Link asServer(
            PatientSocket socket, byte[] secret, Guests guests, Encryption encryption, Supplier<SSLContext> tls)
            throws IOException {
        boolean wanted = encryption.covers(leavesMachine(socket));
        byte[] greeting = concat(concat(MAGIC, new byte[] {Frame.VERSION, flag(wanted)}), Secrets.random());
        socket.getOutputStream().write(greeting);
        byte[] answer = read(socket, ANSWER_BYTES);
        byte[] proof = read(socket, Secrets.BYTES);
        int guest = ByteBuffer.wrap(answer).getInt(GUEST_AT);
        byte[] key = guest == NO_GUEST ? secret : guests.keyOf(guest);
        if (key == null || !MessageDigest.isEqual(proof, Secrets.proof(key, "client", greeting, answer))) {
            socket.getOutputStream().write(new byte[2 * Secrets.BYTES]);
            throw new Rejected("wrong secret");
        }
        byte[] gift = guest == NO_GUEST ? new byte[Secrets.BYTES] : mask(secret, key, greeting, answer);
        socket.getOutputStream().write(concat(gift, Secrets.proof(key, "server", greeting, answer, gift)));
        return new Link(
                socket,
                wanted || answer[0] != 0 ? JobTls.wrap(socket.becomePatient(), tls.get(), false) : socket,
                secret);
    }

    static Link asClient(PatientSocket socket, Pass pass, Encryption encryption) throws IOException {
        byte[] greeting = read(socket, GREETING_BYTES);
        if (!Arrays.equals(greeting, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) throw new Foreign();
        if (greeting[VERSION_AT] != Frame.VERSION) {
            throw new Rejected("it runs another version of Rankwire; use the same one for all ranks");
        }
        boolean wanted = encryption.covers(leavesMachine(socket));
        byte[] answer = ByteBuffer.allocate(ANSWER_BYTES)
                .put(flag(wanted))
                .putInt(pass.guest)
                .put(Secrets.random())
                .array();
        socket.getOutputStream().write(concat(answer, Secrets.proof(pass.key, "client", greeting, answer)));
        byte[] gift = read(socket, Secrets.BYTES);
        byte[] proof = read(socket, Secrets.BYTES);
        if (!MessageDigest.isEqual(proof, Secrets.proof(pass.key, "server", greeting, answer, gift))) {
            throw new Rejected("it has another secret; give all ranks of a job the same one");
        }
        byte[] secret = pass.guest == NO_GUEST ? pass.key : mask(gift, pass.key, greeting, answer);
        boolean tls = wanted || greeting[TLS_AT] != 0;
        return new Link(
                socket, tls ? JobTls.wrap(socket.becomePatient(), JobTls.context(secret), true) : socket, secret);
    }

    /** A connection to one of a machine's own addresses comes from that address, and stays in its kernel. */
    static boolean leavesMachine(Socket socket) {
        InetAddress remote = socket.getInetAddress();
        return !remote.isLoopbackAddress() && !remote.equals(socket.getLocalAddress());
    }

    /** Its own inverse. The nonces make each pad a new one. */
    private static byte[] mask(byte[] bytes, byte[] key, byte[] greeting, byte[] answer) {
        byte[] masked = Secrets.proof(key, "secret", greeting, answer);
        for (int i = 0; i < masked.length; i++) masked[i] ^= bytes[i];
        return masked;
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
