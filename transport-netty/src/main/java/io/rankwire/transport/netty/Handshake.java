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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens a connection with an {@link Authentication} under the job's secret, without blocking. Its bodies are:
 *
 * <pre>
 *  challenge  | magic and version 8 |
 *  claim      | from 4 | to 4 | rail 4 | pair 4 | stamp 8 | received 8 |      the hello
 *  reply      | verdict 4 | stamp 8 | received 8 |                            the answer
 * </pre>
 *
 * Each end says how many bytes of the lane it has received, and the other goes on from there. {@link Lifeline} explains
 * the stamps.
 */
final class Handshake {
    /** "RWTCP" and version 3. */
    private static final long MAGIC = 0x5257_5443_5000_0003L;

    private static final int CLAIM_BYTES = 4 * Integer.BYTES + 2 * Long.BYTES;
    private static final int REPLY_BYTES = Integer.BYTES + 2 * Long.BYTES;

    /** The longest message. */
    static final int HELLO_BYTES = CLAIM_BYTES + 2 * Secrets.BYTES;

    enum Verdict {
        ACCEPTED,
        /** The listener knows of a later hello, its own or the dialler's. */
        CROSSED,
        /** The listener has given up on the dialler. */
        REFUSED
    }

    /** {@code pair} names the two transports, since a port and a rank may pass to another process of the job. */
    record Hello(int from, int to, int rail, int pair, long stamp, long received) {}

    record Answer(Verdict verdict, long stamp, long received) {}

    private final Stream stream;
    private final byte[] secret;
    private final MemorySegment scratch;
    private final Authentication exchange = new Authentication("tcp lane", Long.BYTES, CLAIM_BYTES, REPLY_BYTES);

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
        return new Hello(
                claim.getInt(), claim.getInt(), claim.getInt(), claim.getInt(), claim.getLong(), claim.getLong());
    }

    void sendAnswer(Answer answer) throws IOException {
        send(
                Message.REPLY,
                ByteBuffer.allocate(REPLY_BYTES)
                        .putInt(answer.verdict.ordinal())
                        .putLong(answer.stamp)
                        .putLong(answer.received)
                        .array());
    }

    /** The dialler's part. Returns the listener's proved answer once it is there. The hello is made as it is said. */
    @Nullable
    Answer awaitAnswer(Supplier<Hello> greeter) throws IOException {
        if (!stream.establish()) return null;
        if (!hasSaidHello()) {
            if (!receive(Message.CHALLENGE)) return null;
            if (exchange.read(Message.CHALLENGE).getLong() != MAGIC)
                throw new ProtocolException("what listens there is not this version of Rankwire");
            Hello hello = greeter.get();
            send(
                    Message.CLAIM,
                    ByteBuffer.allocate(CLAIM_BYTES)
                            .putInt(hello.from)
                            .putInt(hello.to)
                            .putInt(hello.rail)
                            .putInt(hello.pair)
                            .putLong(hello.stamp)
                            .putLong(hello.received)
                            .array());
        }
        if (!receive(Message.REPLY)) return null;
        ByteBuffer reply = proved(Message.REPLY);
        int verdict = reply.getInt();
        if (verdict < 0 || verdict >= Verdict.values().length) throw new ProtocolException("an unknown verdict");
        return new Answer(Verdict.values()[verdict], reply.getLong(), reply.getLong());
    }

    private boolean hasSaidHello() {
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
