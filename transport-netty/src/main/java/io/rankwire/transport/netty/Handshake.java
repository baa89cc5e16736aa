package io.rankwire.transport.netty;

import io.rankwire.internal.control.Secrets;
import io.rankwire.transport.netty.socket.Stream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How the two ends of a new connection prove to each other who they are. All three messages have a fixed size.
 *
 * <pre>
 *  listener  challenge  | magic and version 8 | nonce 32 |
 *  dialler   hello      | from 4 | to 4 | rail 4 | nonce 32 | proof 32 |
 *  listener  verdict    | verdict 4 | proof 32 |
 * </pre>
 *
 * A proof is the HMAC, under the job's secret, of all that was said before it.
 */
final class Handshake {
    /** "RWTCP" and version 2. */
    private static final long MAGIC = 0x5257_5443_5000_0002L;

    static final int CHALLENGE_BYTES = Long.BYTES + Secrets.BYTES;
    static final int HELLO_BYTES = 3 * Integer.BYTES + 2 * Secrets.BYTES;
    static final int VERDICT_BYTES = Integer.BYTES + Secrets.BYTES;

    enum Verdict {
        ACCEPTED,
        /** The listener's own connection to the dialler is the one to keep. */
        CROSSED,
        /** The listener has given up on the dialler. */
        REFUSED
    }

    record Hello(int from, int to, int rail) {}

    private final Stream stream;
    private final byte[] secret;
    private final MemorySegment scratch;
    private final ByteBuffer said = ByteBuffer.allocate(CHALLENGE_BYTES + HELLO_BYTES + VERDICT_BYTES);

    /** {@code scratch} is native memory for the longest message, and is used only during a call. */
    Handshake(Stream stream, byte[] secret, MemorySegment scratch) {
        this.stream = stream;
        this.secret = secret;
        this.scratch = scratch;
    }

    /** The listener's part. Returns the dialler's proved claim once it is there. */
    @Nullable
    Hello awaitHello() throws IOException {
        if (!stream.establish()) return null;
        if (said.position() == 0) {
            said.putLong(MAGIC).put(Secrets.random());
            sendFrom(0);
        }
        if (!receiveUpTo(CHALLENGE_BYTES + HELLO_BYTES)) return null;
        checkProof();
        return new Hello(
                said.getInt(CHALLENGE_BYTES), said.getInt(CHALLENGE_BYTES + 4), said.getInt(CHALLENGE_BYTES + 8));
    }

    void sendVerdict(Verdict verdict) throws IOException {
        said.putInt(verdict.ordinal());
        said.put(proof(said.position()));
        sendFrom(CHALLENGE_BYTES + HELLO_BYTES);
    }

    /** The dialler's part. Returns the listener's proved answer once it is there. */
    @Nullable
    Verdict awaitVerdict(Hello hello) throws IOException {
        if (!stream.establish()) return null;
        if (!hasSaidHello()) {
            if (!receiveUpTo(CHALLENGE_BYTES)) return null;
            if (said.getLong(0) != MAGIC)
                throw new ProtocolException("what listens there is not this version of Rankwire");
            said.putInt(hello.from).putInt(hello.to).putInt(hello.rail).put(Secrets.random());
            said.put(proof(said.position()));
            sendFrom(CHALLENGE_BYTES);
        }
        if (!receiveUpTo(said.capacity())) return null;
        checkProof();
        int verdict = said.getInt(CHALLENGE_BYTES + HELLO_BYTES);
        if (verdict < 0 || verdict >= Verdict.values().length) throw new ProtocolException("an unknown verdict");
        return Verdict.values()[verdict];
    }

    boolean hasSaidHello() {
        return said.position() > CHALLENGE_BYTES;
    }

    /** Reads no further, since frames may follow. */
    private boolean receiveUpTo(int total) throws IOException {
        while (said.position() < total) {
            int read = stream.read(scratch.address(), total - said.position());
            if (read == Stream.END) throw new EOFException("the connection was closed before it was proved");
            if (read == 0) return false;
            said.put(scratch.asSlice(0, read).toArray(ValueLayout.JAVA_BYTE));
        }
        return true;
    }

    /** A new socket always has room for so little. */
    private void sendFrom(int start) throws IOException {
        int bytes = said.position() - start;
        MemorySegment.copy(said.array(), start, scratch, ValueLayout.JAVA_BYTE, 0, bytes);
        if (stream.write(scratch.address(), bytes, 0, 0) < bytes || !stream.flush()) {
            throw new IOException("the socket has no room for the handshake");
        }
    }

    private void checkProof() throws ProtocolException {
        int start = said.position() - Secrets.BYTES;
        if (!MessageDigest.isEqual(proof(start), Arrays.copyOfRange(said.array(), start, said.position()))) {
            throw new ProtocolException("the other end does not know the job's secret");
        }
    }

    private byte[] proof(int bytes) {
        return Secrets.proof(secret, "tcp lane", Arrays.copyOf(said.array(), bytes));
    }
}
