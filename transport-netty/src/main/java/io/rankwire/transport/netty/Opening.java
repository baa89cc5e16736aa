package io.rankwire.transport.netty;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rankwire.transport.netty.socket.Stream;
import io.rankwire.transport.netty.socket.Tls;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * A new connection until it is proved. The dialler's first byte says whether TLS follows, and then comes the {@link
 * Handshake}.
 *
 * <p>That byte is no offer. Both ends know what their pair needs, but the listener learns only from the hello who is
 * calling, and checks the byte then. So changing it on the way breaks the connection, and weakens nothing.
 */
final class Opening {
    static final byte PLAIN = 'P';
    static final byte ENCRYPTED = 'T';

    private final byte[] secret;
    private final MemorySegment scratch;
    private final @Nullable Tls tls;
    private Stream stream;
    private @Nullable Handshake handshake;
    private boolean encrypted;

    /** A dialler encrypts if it has {@code tls}, and a listener only can then. */
    Opening(Stream stream, @Nullable Tls tls, byte[] secret, MemorySegment scratch) {
        this.stream = stream;
        this.tls = tls;
        this.secret = secret;
        this.scratch = scratch;
    }

    Stream stream() {
        return stream;
    }

    boolean isEncrypted() {
        return encrypted;
    }

    /** The dialler's part. Returns the handshake once the other kernel has answered. */
    @Nullable
    Handshake announce() throws IOException {
        if (handshake != null || !stream.establish()) return handshake;
        scratch.set(JAVA_BYTE, 0, tls == null ? PLAIN : ENCRYPTED);
        if (stream.write(scratch.address(), 1, 0, 0) == 0) throw new IOException("the socket has no room");
        return begin(tls, true);
    }

    /** The listener's part. Returns the handshake once the dialler has spoken. */
    @Nullable
    Handshake listen() throws IOException {
        if (handshake != null) return handshake;
        int read = stream.read(scratch.address(), 1);
        if (read == Stream.END) throw new EOFException("the connection was closed before it was proved");
        if (read == 0) return null;
        byte first = scratch.get(JAVA_BYTE, 0);
        if (first != PLAIN && (first != ENCRYPTED || tls == null))
            throw new ProtocolException("not a rank of this job");
        return begin(first == PLAIN ? null : tls, false);
    }

    private Handshake begin(@Nullable Tls chosen, boolean client) throws IOException {
        encrypted = chosen != null;
        if (chosen != null) stream = chosen.wrap(stream, client);
        handshake = new Handshake(stream, secret, scratch);
        return handshake;
    }
}
