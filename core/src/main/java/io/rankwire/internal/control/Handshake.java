package io.rankwire.internal.control;

import io.rankwire.internal.control.Authentication.Message;
import io.rankwire.internal.settings.Encryption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Opens a {@link Link} with an {@link Authentication}, whose bodies are:
 *
 * <pre>
 * challenge  "RWIR", version, wants TLS
 * claim      wants TLS, guest
 * reply      the job's secret, masked, for a guest; else zeros. A wrong claim gets zeros for the proof too
 * </pre>
 *
 * TLS follows if either end wants it. The proofs cover both wishes, so nobody on the way can strike one out.
 *
 * <p>The key is the job's secret, except for a guest: a rank that does not know the secret yet, but has agreed on a key
 * of its own with the server.
 */
final class Handshake {
    /** "RWIR". */
    private static final int MAGIC = 0x5257_4952;

    private static final int VERSION_AT = 4;
    private static final int TLS_AT = 5;
    private static final int CHALLENGE_BYTES = 6;
    private static final int GUEST_AT = 1;
    private static final int CLAIM_BYTES = 1 + Integer.BYTES;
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
        Authentication exchange = newExchange();
        byte[] challenge = ByteBuffer.allocate(CHALLENGE_BYTES)
                .putInt(MAGIC)
                .put((byte) Frame.VERSION)
                .put(flag(wanted))
                .array();
        socket.getOutputStream().write(exchange.say(Message.CHALLENGE, challenge, secret));
        ByteBuffer claim = hear(socket, exchange, Message.CLAIM);
        int guest = claim.getInt(GUEST_AT);
        byte[] key = guest == NO_GUEST ? secret : guests.keyOf(guest);
        if (key == null || !exchange.isProved(Message.CLAIM, key)) {
            socket.getOutputStream().write(new byte[exchange.missingBytes(Message.REPLY)]);
            throw new Rejected("wrong secret");
        }
        byte[] gift = guest == NO_GUEST ? new byte[Secrets.BYTES] : exchange.mask(secret, key);
        socket.getOutputStream().write(exchange.say(Message.REPLY, gift, key));
        return new Link(
                socket,
                wanted || claim.get(0) != 0 ? JobTls.wrap(socket.becomePatient(), tls.get(), false) : socket,
                secret);
    }

    static Link asClient(PatientSocket socket, Pass pass, Encryption encryption) throws IOException {
        Authentication exchange = newExchange();
        ByteBuffer challenge = hear(socket, exchange, Message.CHALLENGE);
        if (challenge.getInt(0) != MAGIC) throw new Foreign();
        if (challenge.get(VERSION_AT) != Frame.VERSION) {
            throw new Rejected("it runs another version of Rankwire; use the same one for all ranks");
        }
        boolean wanted = encryption.covers(leavesMachine(socket));
        byte[] claim = ByteBuffer.allocate(CLAIM_BYTES)
                .put(flag(wanted))
                .putInt(pass.guest)
                .array();
        socket.getOutputStream().write(exchange.say(Message.CLAIM, claim, pass.key));
        byte[] gift = new byte[Secrets.BYTES];
        hear(socket, exchange, Message.REPLY).get(gift);
        if (!exchange.isProved(Message.REPLY, pass.key)) {
            throw new Rejected("it has another secret; give all ranks of a job the same one");
        }
        byte[] secret = pass.guest == NO_GUEST ? pass.key : exchange.mask(gift, pass.key);
        boolean tls = wanted || challenge.get(TLS_AT) != 0;
        return new Link(
                socket, tls ? JobTls.wrap(socket.becomePatient(), JobTls.context(secret), true) : socket, secret);
    }

    /** A connection to one of a machine's own addresses comes from that address, and stays in its kernel. */
    static boolean leavesMachine(Socket socket) {
        InetAddress remote = socket.getInetAddress();
        return !remote.isLoopbackAddress() && !remote.equals(socket.getLocalAddress());
    }

    private static Authentication newExchange() {
        return new Authentication("rendezvous", CHALLENGE_BYTES, CLAIM_BYTES, Secrets.BYTES);
    }

    private static ByteBuffer hear(Socket socket, Authentication exchange, Message message) throws IOException {
        exchange.hear(socket.getInputStream().readNBytes(exchange.missingBytes(message)));
        if (exchange.missingBytes(message) > 0)
            throw new ProtocolException("the connection ended during the handshake");
        return exchange.read(message);
    }

    private static byte flag(boolean set) {
        return (byte) (set ? 1 : 0);
    }
}
