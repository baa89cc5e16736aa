package io.rankwire.transport.netty.socket;

import io.netty.internal.tcnative.SSL;
import io.rankwire.internal.os.NativeHeap;
import java.io.EOFException;
import java.io.IOException;
import javax.net.ssl.SSLException;

/**
 * Encrypts another stream with BoringSSL.
 *
 * <p>The session's BIO is pointed at the incoming or the outgoing buffer before each call. What the session says while
 * it is reading, as in the handshake, waits in the BIO until that is next pointed at the outgoing one.
 */
final class BoringTlsStream implements Stream {
    /** The most that a record carries: RFC 8446, section 5.1. */
    private static final int PAYLOAD_BYTES = 16 << 10;

    /** Above the longest record, with a key update before it. */
    private static final int RECORD_BYTES = 17 << 10;

    /** A few records to a system call. */
    private static final int BUFFER_BYTES = 4 * RECORD_BYTES;

    private final Stream inner;
    private final long session;
    private final long bio;

    // Each holds its bytes from start to end.
    private final long incoming = NativeHeap.allocate(2L * BUFFER_BYTES);
    private final long outgoing = incoming + BUFFER_BYTES;
    private int incomingStart;
    private int incomingEnd;
    private int outgoingStart;
    private int outgoingEnd;

    /** Whether the session holds decrypted bytes. */
    private boolean pending;

    private boolean established;
    private boolean ended;
    private boolean closed;

    BoringTlsStream(Stream inner, long session) {
        this.inner = inner;
        this.session = session;
        this.bio = SSL.bioNewByteBuffer(session, RECORD_BYTES);
    }

    @Override
    public void onReady(Runnable handler) {
        inner.onReady(handler);
    }

    @Override
    public boolean establish() throws IOException {
        checkOpen();
        if (!inner.establish()) return false;
        while (true) {
            boolean flushed = flush();
            inner.awaitRoom(!flushed);
            if (!flushed) return false;
            if (SSL.bioLengthNonApplication(bio) > 0) {
                encrypt(0, 0, 0, 0);
            } else if (established) {
                return true;
            } else if (!shakeHands() && SSL.bioLengthNonApplication(bio) == 0 && !fill()) {
                if (ended) throw new EOFException("closed during the TLS handshake");
                return false;
            }
        }
    }

    @Override
    public boolean isConnected() {
        return inner.isConnected();
    }

    @Override
    public int read(long address, int bytes) throws IOException {
        checkOpen();
        int copied = 0;
        // The socket is read only while nothing is copied, since its error would lose those bytes.
        while (copied < bytes && (hasInput() || (copied == 0 && fill()))) {
            pointAtIncoming();
            int got = SSL.readFromSSL(session, address + copied, bytes - copied);
            incomingStart = incomingEnd - SSL.bioLengthByteBuffer(bio);
            if (got > 0) copied += got;
            else checkStarved(got);
            pending = copied == bytes && SSL.sslPending(session) > 0;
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
        checkOpen();
        if (outgoingStart == outgoingEnd) return true;
        outgoingStart += inner.write(outgoing + outgoingStart, outgoingEnd - outgoingStart, 0, 0);
        return outgoingStart == outgoingEnd;
    }

    @Override
    public boolean hasInput() {
        return pending || incomingStart < incomingEnd;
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
        SSL.freeSSL(session); // With its BIO.
        NativeHeap.free(incoming);
    }

    private boolean shakeHands() throws SSLException {
        pointAtIncoming();
        int result = SSL.doHandshake(session);
        incomingStart = incomingEnd - SSL.bioLengthByteBuffer(bio);
        established = result == 1;
        if (!established) checkStarved(result);
        return established;
    }

    /** Fills the empty outgoing buffer, and returns how many bytes of the two ranges went into it. */
    private int encrypt(long first, int firstBytes, long second, int secondBytes) throws SSLException {
        SSL.bioSetByteBuffer(bio, outgoing, BUFFER_BYTES, true);
        int room = BUFFER_BYTES - SSL.bioFlushByteBuffer(bio);
        int taken = 0;
        while (taken < firstBytes + secondBytes && room >= RECORD_BYTES) {
            boolean inFirst = taken < firstBytes;
            int left = inFirst ? firstBytes - taken : firstBytes + secondBytes - taken;
            long from = inFirst ? first + taken : second + taken - firstBytes;
            int written = SSL.writeToSSL(session, from, Math.min(left, PAYLOAD_BYTES));
            if (written <= 0) throw failure();
            taken += written;
            room = SSL.bioLengthByteBuffer(bio);
        }
        outgoingStart = 0;
        outgoingEnd = BUFFER_BYTES - room;
        return taken;
    }

    /** Reads into the incoming buffer, which is empty: a starved session has taken even the start of a record. */
    private boolean fill() throws IOException {
        if (ended) return false;
        int read = inner.read(incoming, BUFFER_BYTES);
        incomingStart = 0;
        incomingEnd = Math.max(0, read);
        ended = read == END;
        return read > 0;
    }

    private void pointAtIncoming() {
        SSL.bioSetByteBuffer(bio, incoming + incomingStart, incomingEnd - incomingStart, false);
    }

    /** Throws unless a call has failed only for want of input. */
    private void checkStarved(int result) throws SSLException {
        if (SSL.getError(session, result) != SSL.SSL_ERROR_WANT_READ || incomingStart < incomingEnd) throw failure();
    }

    private void checkOpen() throws IOException {
        if (closed) throw new IOException("the stream is closed");
    }

    private static SSLException failure() {
        String reason = SSL.getLastError();
        SSL.clearError(); // The queue is the thread's, which may serve other sessions.
        return new SSLException("TLS failed: " + reason);
    }
}
