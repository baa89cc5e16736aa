package io.rankwire.internal.control;

import io.rankwire.internal.os.Platform;
import io.rankwire.internal.settings.Encryption;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** A connection that carries frames, whose other end has proved that it knows the secret. One thread receives. */
public final class Link implements AutoCloseable {
    /** How a link ended. */
    enum Ending {
        /** The other kernel closed it in good order, as it does when its process ends. */
        CLOSED,
        /** By a process that ended with input unread, or by anything on the way. */
        RESET,
        /** The other host fell silent, or this one gave the connection up. */
        LOST
    }

    static {
        Shortage.prepare();
    }

    private final Socket plain;
    private final OutputStream out;
    private final boolean encrypted;
    private final byte[] secret;
    private final FrameReader reader;
    private final AtomicLong sendSteps = new AtomicLong();
    private volatile @Nullable IOException failure;
    private volatile @Nullable Error damage;
    private volatile boolean cutOff;

    @SuppressWarnings("ReferenceEquality")
    Link(Socket plain, Socket secured, byte[] secret) throws IOException {
        this.plain = plain;
        this.out = secured.getOutputStream();
        this.encrypted = secured != plain;
        this.secret = secret;
        this.reader = new FrameReader(secured.getInputStream());
        plain.setSoTimeout(0);
    }

    /** Connects, waiting up to {@code timeoutMs} for each step; 0 is for ever. */
    static Link dial(InetSocketAddress address, byte[] secret, Encryption encryption, int timeoutMs)
            throws IOException {
        return prove(connect(address, timeoutMs), Handshake.Pass.of(secret), encryption, timeoutMs);
    }

    /** The first half of {@link #dial}, for which only the other kernel has to answer. */
    static PatientSocket connect(InetSocketAddress address, int timeoutMs) throws IOException {
        var socket = new PatientSocket();
        socket.connect(address, timeoutMs); // It closes the socket if it fails.
        return socket;
    }

    /** The second half. */
    static Link prove(PatientSocket socket, Handshake.Pass pass, Encryption encryption, int timeoutMs)
            throws IOException {
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(timeoutMs);
            return Handshake.asClient(socket, pass, encryption);
        } catch (IOException | RuntimeException | Error e) {
            socket.close();
            throw e;
        }
    }

    /** The job's secret, which a guest learns only here. */
    byte[] secret() {
        return secret;
    }

    PolledSocket polledSocket() {
        return (PolledSocket) plain;
    }

    boolean isEncrypted() {
        return encrypted;
    }

    InetAddress localAddress() {
        return plain.getLocalAddress();
    }

    boolean leavesMachine() {
        return Handshake.leavesMachine(plain);
    }

    InetSocketAddress remoteAddress() {
        return new InetSocketAddress(plain.getInetAddress(), plain.getPort());
    }

    /** Breaks the link when the other host is silent this long. Kernels do the answering, so a paused JVM is safe. */
    void watchHost(Duration timeout) throws IOException {
        keepAlive(plain, timeout);
        if (Platform.LINUX && leavesMachine()) LinkWatch.add(this, timeout);
    }

    /** The same, for as long as nothing is sent. */
    static void keepAlive(Socket socket, Duration timeout) throws IOException {
        socket.setKeepAlive(true);
        if (!socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) return;
        var keepAlive = Silence.KeepAlive.of(timeout);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, keepAlive.idleSeconds());
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, keepAlive.intervalSeconds());
        socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, keepAlive.probes());
    }

    /**
     * Sends a frame, and returns false if the link is broken. That is left for the receiving thread to find, since frames
     * that have arrived already must still be read.
     *
     * @throws OutOfMemoryError with nothing sent, so that it can be tried again
     */
    public synchronized boolean send(Frame frame) {
        byte[] bytes = frame.encode();
        if (encrypted) Shortage.checkRoom();
        sendSteps.incrementAndGet();
        try {
            out.write(bytes);
            return true;
        } catch (IOException broken) {
            if (failure == null) failure = broken;
            return false;
        } catch (Error e) {
            // A plain socket allocates before its first byte leaves. TLS may have sent a part, or skipped a number.
            if (!encrypted && e instanceof OutOfMemoryError) throw e;
            damage = e;
            close();
            return false;
        } finally {
            sendSteps.incrementAndGet();
        }
    }

    /** Sends a report and closes, on a thread of its own, since the reader may be stopped. */
    public void answer(String report) {
        Daemons.start("rankwire-report", () -> {
            send(Frame.of(Frame.Kind.REPORT, -1, 0, report));
            close();
        });
    }

    /** Has {@link #receive} take so long a silence for the end. */
    void giveUpAfter(int timeoutMs) throws IOException {
        plain.setSoTimeout(timeoutMs);
    }

    /**
     * The next frame; null when the link has ended, in good order or not.
     *
     * @throws Error if one has struck in the middle of a read or a write, after which the link is of no use
     */
    public @Nullable Frame receive() {
        try {
            return poll();
        } catch (PolledSocket.NoInput e) {
            throw new IllegalStateException("a switchboard has this link", e);
        }
    }

    /** As {@link #receive}, for a {@link Switchboard}. What has come of a frame is kept for the next call. */
    @Nullable
    Frame poll() throws PolledSocket.NoInput {
        Frame frame = null;
        try {
            frame = reader.read();
        } catch (PolledSocket.NoInput later) {
            if (damage == null) throw later;
        } catch (IOException broken) {
            failure = broken;
        }
        Error error = damage;
        if (error != null) throw error;
        return frame;
    }

    /** After {@link #receive} has returned null. The kernel reports an error once, to the reader or to a writer. */
    synchronized Ending ending() {
        IOException cause = failure;
        if (cutOff) return Ending.LOST;
        if (cause == null || cause instanceof ProtocolException) return Ending.CLOSED;
        // Java has no types for these. An unknown text is taken for the ending that claims least.
        String text = String.valueOf(cause.getMessage());
        boolean reset =
                text.contains("Connection reset") || text.contains("Broken pipe") || text.contains("connection abort");
        return reset ? Ending.RESET : Ending.LOST;
    }

    /** Whether a call was answered with "nobody listens", for which Java has no type of its own. */
    static boolean isRefusal(IOException failure) {
        return failure instanceof ConnectException
                && String.valueOf(failure.getMessage()).contains("refused");
    }

    /** Counts the beginnings and the ends of sends. */
    long sendSteps() {
        return sendSteps.get();
    }

    SocketTable.Row rowIn(SocketTable table) {
        return table.find(plain.getLocalPort(), remoteAddress());
    }

    /** Ends the link with a reset. An orderly close would reach the other end after the partition, and look like a death. */
    public void cutOff() {
        cutOff = true;
        try {
            plain.setSoLinger(true, 0);
        } catch (IOException closedAlready) {
            // Then there is nothing left to send.
        }
        close();
    }

    boolean isClosed() {
        return plain.isClosed();
    }

    @Override
    public void close() {
        Listener.closeQuietly(plain);
    }
}
