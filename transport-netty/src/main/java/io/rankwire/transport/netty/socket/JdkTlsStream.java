package io.rankwire.transport.netty.socket;

import io.rankwire.internal.memory.Raw;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;

/** Encrypts another stream with the JDK's engine. */
final class JdkTlsStream extends TlsStream {

    private final SSLEngine engine;
    private final View firstView = new View();
    private final View secondView = new View();
    private final ByteBuffer[] pieces = new ByteBuffer[2];
    private final ByteBuffer records = buffer(0);

    // Each holds its bytes from position to limit.
    private final ByteBuffer incoming = buffer(1);
    private final ByteBuffer plain = buffer(2);

    private boolean begun;
    private boolean starved;
    private boolean ended;

    JdkTlsStream(Stream inner, SSLEngine engine) {
        super(inner, 2);
        this.engine = engine;
    }

    @Override
    public boolean establish() throws IOException {
        if (!inner.establish()) return false;
        if (!begun) engine.beginHandshake();
        begun = true;
        while (true) {
            if (!flushOrAwaitRoom()) return false;
            switch (engine.getHandshakeStatus()) {
                case NOT_HANDSHAKING, FINISHED -> {
                    return true;
                }
                case NEED_TASK -> runTasks();
                case NEED_WRAP -> encrypt(outgoing, 0, outgoing, 0);
                case NEED_UNWRAP, NEED_UNWRAP_AGAIN -> {
                    if (decrypt()) continue;
                    if (ended) throw new EOFException("closed during the TLS handshake");
                    return false;
                }
            }
        }
    }

    @Override
    public int read(long address, int bytes) throws IOException {
        int copied = 0;
        while (copied < bytes) {
            if (!plain.hasRemaining() && ((copied > 0 && !hasInput()) || !decrypt())) break;
            int piece = Math.min(bytes - copied, plain.remaining());
            Raw.copy(outgoing + 2L * BUFFER_BYTES + plain.position(), address + copied, piece);
            plain.position(plain.position() + piece);
            copied += piece;
        }
        return copied == 0 && ended ? END : copied;
    }

    @Override
    public boolean hasInput() {
        return plain.hasRemaining() || (incoming.hasRemaining() && !starved);
    }

    @Override
    int encrypt(long first, int firstBytes, long second, int secondBytes) throws SSLException {
        pieces[0] = firstView.of(firstBytes == 0 ? outgoing : first, firstBytes);
        pieces[1] = secondView.of(secondBytes == 0 ? outgoing : second, secondBytes);
        records.clear();
        int taken = 0;
        do {
            SSLEngineResult result = engine.wrap(pieces, records);
            if (result.getStatus() != Status.OK) throw new SSLException("cannot encrypt: " + result.getStatus());
            taken += result.bytesConsumed();
            if (result.bytesProduced() == 0) break;
        } while (taken < firstBytes + secondBytes && records.remaining() >= RECORD_BYTES);
        encrypted(records.position());
        return taken;
    }

    /** Takes in one record, and returns false if no whole one has arrived. */
    private boolean decrypt() throws IOException {
        while (!ended) {
            if (incoming.hasRemaining() && !starved) {
                SSLEngineResult result = engine.unwrap(incoming, plain.compact());
                plain.flip();
                if (result.getHandshakeStatus() == HandshakeStatus.NEED_TASK) runTasks();
                switch (result.getStatus()) {
                    case OK -> {
                        return true;
                    }
                    case CLOSED -> ended = true;
                    case BUFFER_UNDERFLOW -> starved = true;
                    case BUFFER_OVERFLOW -> throw new SSLException("a TLS record is too long");
                }
                continue;
            }
            incoming.compact();
            int read = inner.read(outgoing + BUFFER_BYTES + incoming.position(), incoming.remaining());
            incoming.position(incoming.position() + Math.max(0, read)).flip();
            if (read == 0) return false;
            starved = false;
            ended = read == END;
        }
        return false;
    }

    private void runTasks() {
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) task.run();
    }

    private ByteBuffer buffer(int index) {
        return Raw.ALL
                .asSlice(outgoing + (long) index * BUFFER_BYTES, BUFFER_BYTES)
                .asByteBuffer()
                .limit(0);
    }
}
