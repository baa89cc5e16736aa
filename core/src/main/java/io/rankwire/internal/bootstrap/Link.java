package io.rankwire.internal.bootstrap;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** A connection that carries frames, whose other end has proved that it knows the secret. One thread receives. */
public final class Link implements AutoCloseable {
    private static final int PROBES = 4;

    private final Socket plain;
    private final Socket socket;
    private final InputStream in;

    Link(Socket plain, Socket secured) throws IOException {
        this.plain = plain;
        this.socket = secured;
        this.in = new BufferedInputStream(secured.getInputStream());
        plain.setSoTimeout(0);
    }

    /** Connects, waiting up to {@code timeoutMs} for each step; 0 is for ever. */
    static Link dial(InetSocketAddress address, byte[] secret, boolean tls, int timeoutMs) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(address, timeoutMs);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(timeoutMs);
            return new Link(socket, Handshake.asClient(socket, secret, tls));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Breaks the link when the other host is silent this long. Kernels do the probing, so a paused JVM is safe. */
    void watchHost(Duration timeout) throws IOException {
        int intervalSeconds = Math.clamp(timeout.toSeconds() / (PROBES + 1), 1, 3600);
        plain.setKeepAlive(true);
        if (!plain.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) return;
        plain.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, intervalSeconds);
        plain.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, intervalSeconds);
        plain.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, PROBES);
    }

    /** Sends a frame. A broken link is left for the receiving thread to find. */
    public synchronized void send(Frame frame) {
        try {
            socket.getOutputStream().write(frame.encode());
        } catch (IOException broken) {
            // Not closed here, for frames that have arrived already must still be read.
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

    /** The next frame; null when the link has ended, in good order or not. */
    public @Nullable Frame receive() {
        try {
            return Frame.read(in);
        } catch (IOException broken) {
            return null;
        }
    }

    @Override
    public void close() {
        Listener.closeQuietly(plain);
    }
}
