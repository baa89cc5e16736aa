package io.rankwire.transport.netty;

import io.rankwire.internal.control.Authentication;
import io.rankwire.internal.control.Authentication.Message;
import io.rankwire.internal.control.Secrets;
import io.rankwire.transport.netty.socket.Stream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Opens a lane with an {@link Authentication} under the job's secret, without blocking. Its bodies are:
 *
 * <pre>
 *  challenge  | magic and version 8 |
 *  claim      | from 4 | to 4 | rail 4 |      the hello
 *  reply      | verdict 4 |
 * </pre>
 */
final class Handshake {
    /** "RWTCP" and version 2. */
    private static final long MAGIC = 0x5257_5443_5000_0002L;

    private static final int CLAIM_BYTES = 3 * Integer.BYTES;

    /** The longest message. */
    static final int HELLO_BYTES = CLAIM_BYTES + 2 * Secrets.BYTES;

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
    private final Authentication exchange = new Authentication("tcp lane", Long.BYTES, CLAIM_BYTES, Integer.BYTES);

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
        if (exchange.missingBytes(Message.CHALLENGE) > 0)
            send(
                    Message.CHALLENGE,
                    ByteBuffer.allocate(Long.BYTES).putLong(MAGIC).array());
        if (!receive(Message.CLAIM)) return null;
        ByteBuffer claim = proved(Message.CLAIM);
        return new Hello(claim.getInt(), claim.getInt(), claim.getInt());
    }

    void sendVerdict(Verdict verdict) throws IOException {
        send(
                Message.REPLY,
                ByteBuffer.allocate(Integer.BYTES).putInt(verdict.ordinal()).array());
    }

    /** The dialler's part. Returns the listener's proved answer once it is there. */
    @Nullable
    Verdict awaitVerdict(Hello hello) throws IOException {
        if (!stream.establish()) return null;
        if (!hasSaidHello()) {
            if (!receive(Message.CHALLENGE)) return null;
            if (exchange.read(Message.CHALLENGE).getLong() != MAGIC)
                throw new ProtocolException("what listens there is not this version of Rankwire");
            send(
                    Message.CLAIM,
                    ByteBuffer.allocate(CLAIM_BYTES)
                            .putInt(hello.from)
                            .putInt(hello.to)
                            .putInt(hello.rail)
                            .array());
        }
        if (!receive(Message.REPLY)) return null;
        int verdict = proved(Message.REPLY).getInt();
        if (verdict < 0 || verdict >= Verdict.values().length) throw new ProtocolException("an unknown verdict");
        return Verdict.values()[verdict];
    }

    boolean hasSaidHello() {
        return exchange.missingBytes(Message.CLAIM) == 0;
    }

    /** Reads no further, since frames may follow. */
    private boolean receive(Message message) throws IOException {
        while (exchange.missingBytes(message) > 0) {
            int read = stream.read(scratch.address(), exchange.missingBytes(message));
            if (read == Stream.END) throw new EOFException("the connection was closed before it was proved");
            if (read == 0) return false;
            exchange.hear(scratch.asSlice(0, read).toArray(ValueLayout.JAVA_BYTE));
        }
        return true;
    }

    /** A new socket always has room for so little. */
    private void send(Message message, byte[] body) throws IOException {
        byte[] said = exchange.say(message, body, secret);
        int bytes = said.length;
        MemorySegment.copy(said, 0, scratch, ValueLayout.JAVA_BYTE, 0, bytes);
        if (stream.write(scratch.address(), bytes, 0, 0) < bytes || !stream.flush()) {
            throw new IOException("the socket has no room for the handshake");
        }
    }

    private ByteBuffer proved(Message message) throws ProtocolException {
        if (!exchange.isProved(message, secret))
            throw new ProtocolException("the other end does not know the job's secret");
        return exchange.read(message);
    }
}
