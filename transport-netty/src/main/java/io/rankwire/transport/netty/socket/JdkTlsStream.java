package io.rankwire.transport.netty.socket;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;

/** Encrypts another stream with the JDK's engine. */
final class JdkTlsStream implements Stream {
    /** Above the longest record that the JDK reads or writes. */
    private static final int RECORD_BYTES = 17 << 10;

    /** A few records to a system call. */
    private static final int BUFFER_BYTES = 4 * RECORD_BYTES;

    private final Stream inner;
    private final SSLEngine engine;
    private final View firstView = new View();
    private final View secondView = new View();
    private final ByteBuffer[] pieces = new ByteBuffer[2];
    private final long memory = NativeHeap.allocate(3L * BUFFER_BYTES);

    // Each holds its bytes from position to limit.
    private final ByteBuffer incoming = buffer(0);
    private final ByteBuffer outgoing = buffer(1);
    private final ByteBuffer plain = buffer(2);

    private boolean begun;
    private boolean starved;
    private boolean ended;
    private boolean closed;

    JdkTlsStream(Stream inner, SSLEngine engine) {
        this.inner = inner;
        this.engine = engine;
    }

    @Override
    public void onReady(Runnable handler) {
        inner.onReady(handler);
    }

    @Override
    public boolean establish() throws IOException {
        if (!inner.establish()) return false;
        if (!begun) engine.beginHandshake();
        begun = true;
        while (true) {
            boolean flushed = flush();
            inner.awaitRoom(!flushed);
            if (!flushed) return false;
            switch (engine.getHandshakeStatus()) {
                case NOT_HANDSHAKING, FINISHED -> {
                    return true;
                }
                case NEED_TASK -> runTasks();
                case NEED_WRAP -> encrypt(memory, 0, memory, 0);
                case NEED_UNWRAP, NEED_UNWRAP_AGAIN -> {
                    if (decrypt()) continue;
                    if (ended) throw new EOFException("closed during the TLS handshake");
                    return false;
                }
            }
        }
    }

    @Override
    public boolean isConnected() {
        return inner.isConnected();
    }

    @Override
    public int read(long address, int bytes) throws IOException {
        int copied = 0;
        while (copied < bytes) {
            if (!plain.hasRemaining() && ((copied > 0 && !hasInput()) || !decrypt())) break;
            int piece = Math.min(bytes - copied, plain.remaining());
            Raw.copy(memory + 2L * BUFFER_BYTES + plain.position(), address + copied, piece);
            plain.position(plain.position() + piece);
            copied += piece;
        }
        return copied == 0 && ended ? END : copied;
    }

    @Override
    public int write(long first, int firstBytes, long second, int secondBytes) throws IOException {
        if (!flush()) return 0;
        int taken = encrypt(first, firstBytes, second, secondBytes);
        flush();
        return taken;
    }

    @Override
    public void awaitRoom(boolean wanted) throws IOException {
        inner.awaitRoom(wanted);
    }

    @Override
    public boolean flush() throws IOException {
        if (!outgoing.hasRemaining()) return true;
        int at = outgoing.position();
        outgoing.position(at + inner.write(memory + BUFFER_BYTES + at, outgoing.remaining(), 0, 0));
        return !outgoing.hasRemaining();
    }

    @Override
    public boolean hasInput() {
        return plain.hasRemaining() || (incoming.hasRemaining() && !starved);
    }

    @Override
    public int unacknowledged() {
        return inner.unacknowledged();
    }

    @Override
    public boolean isCutOff(long nowNs) {
        return inner.isCutOff(nowNs);
    }

    /** Sends no closing alert: the library's own goodbye frame tells a whole stream from one that was cut. */
    @Override
    public void close() {
        if (closed) return;
        closed = true;
        inner.close();
        NativeHeap.free(memory);
    }

    /** Fills the empty {@link #outgoing}, and returns how many bytes went into it. */
    private int encrypt(long first, int firstBytes, long second, int secondBytes) throws SSLException {
        pieces[0] = firstView.of(firstBytes == 0 ? memory : first, firstBytes);
        pieces[1] = secondView.of(secondBytes == 0 ? memory : second, secondBytes);
        outgoing.clear();
        int taken = 0;
        do {
            SSLEngineResult result = engine.wrap(pieces, outgoing);
            if (result.getStatus() != Status.OK) throw new SSLException("cannot encrypt: " + result.getStatus());
            taken += result.bytesConsumed();
            if (result.bytesProduced() == 0) break;
        } while (taken < firstBytes + secondBytes && outgoing.remaining() >= RECORD_BYTES);
        outgoing.flip();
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
            int read = inner.read(memory + incoming.position(), incoming.remaining());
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
                .asSlice(memory + (long) index * BUFFER_BYTES, BUFFER_BYTES)
                .asByteBuffer()
                .limit(0);
    }
}
