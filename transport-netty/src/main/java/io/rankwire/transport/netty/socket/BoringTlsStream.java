package io.rankwire.transport.netty.socket;

import io.netty.internal.tcnative.SSL;
import java.io.EOFException;
import java.io.IOException;
import javax.net.ssl.SSLException;

/**
 * Encrypts another stream with BoringSSL.
 *
 * <p>The session's BIO is pointed at the incoming or the outgoing buffer before each call. What the session says while
 * it is reading, as in the handshake, waits in the BIO until that is next pointed at the outgoing one.
 */
final class BoringTlsStream extends TlsStream {
    /** The most that a record carries: RFC 8446, section 5.1. */
    private static final int PAYLOAD_BYTES = 16 << 10;

    private final long session;
    private final long bio;

    /** Holds its bytes from start to end. */
    private final long incoming = outgoing + BUFFER_BYTES;

    private int incomingStart;
    private int incomingEnd;

    /** Whether the session holds decrypted bytes. */
    private boolean pending;

    private boolean established;
    private boolean ended;

    BoringTlsStream(Stream inner, long session) {
        super(inner, 1);
        this.session = session;
        this.bio = SSL.bioNewByteBuffer(session, RECORD_BYTES);
    }

    @Override
    public boolean establish() throws IOException {
        checkOpen();
        if (!inner.establish()) return false;
        while (true) {
            if (!flushOrAwaitRoom()) return false;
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
    public boolean hasInput() {
        return pending || incomingStart < incomingEnd;
    }

    @Override
    void release() {
        SSL.freeSSL(session); // With its BIO.
    }

    private boolean shakeHands() throws SSLException {
        pointAtIncoming();
        int result = SSL.doHandshake(session);
        incomingStart = incomingEnd - SSL.bioLengthByteBuffer(bio);
        established = result == 1;
        if (!established) checkStarved(result);
        return established;
    }

    @Override
    int encrypt(long first, int firstBytes, long second, int secondBytes) throws SSLException {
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
        encrypted(BUFFER_BYTES - room);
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

    private static SSLException failure() {
        String reason = SSL.getLastError();
        SSL.clearError(); // The queue is the thread's, which may serve other sessions.
        return new SSLException("TLS failed: " + reason);
    }
}
