package io.rankwire.internal.bootstrap;

import io.rankwire.internal.settings.PortRange;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Consumer;

/** Accepts connections, and hands on those that prove the secret, each on a thread of its own. */
public final class Listener implements AutoCloseable {
    /** Past this many, the oldest is dropped: silent strangers cannot keep a rank out. */
    static final int MAX_UNPROVED = 256;

    private static final int HANDSHAKE_TIMEOUT_MS = 120_000;
    private static final int BACKLOG = 4096;

    private final ServerSocket server;
    private final byte[] secret;
    private final boolean tls;
    private final SequencedSet<Socket> unproved = new LinkedHashSet<>();

    /** Binds the first free port of the range. */
    public Listener(InetAddress address, PortRange ports, byte[] secret, boolean tls) throws IOException {
        this.server = bind(address, ports);
        this.secret = secret;
        this.tls = tls;
    }

    public int port() {
        return server.getLocalPort();
    }

    /** How a process of this host reaches it. */
    Token localToken() {
        InetAddress bound = server.getInetAddress();
        return new Token(secret, port(), List.of(bound.isAnyLocalAddress() ? Token.LOOPBACK : bound.getHostAddress()));
    }

    boolean usesTls() {
        return tls;
    }

    /** {@code handler} owns each link that it is given. */
    public void start(Consumer<Link> handler) {
        Daemons.start("rankwire-listener", () -> {
            while (!server.isClosed()) {
                try {
                    Socket socket = server.accept();
                    admit(socket);
                    Daemons.start("rankwire-link", () -> serve(socket, handler));
                } catch (IOException closedOrOutOfDescriptors) {
                    Daemons.sleep(50);
                }
            }
        });
    }

    @Override
    public synchronized void close() {
        closeQuietly(server);
        unproved.forEach(Listener::closeQuietly);
    }

    static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same.
        }
    }

    private synchronized void admit(Socket socket) {
        if (unproved.size() == MAX_UNPROVED) closeQuietly(unproved.removeFirst());
        unproved.add(socket);
    }

    private void serve(Socket socket, Consumer<Link> handler) {
        Link link;
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(HANDSHAKE_TIMEOUT_MS);
            link = new Link(socket, Handshake.asServer(socket, secret, tls));
        } catch (IOException stranger) {
            closeQuietly(socket);
            return;
        } finally {
            synchronized (this) {
                unproved.remove(socket);
            }
        }
        handler.accept(link);
    }

    private static ServerSocket bind(InetAddress address, PortRange ports) throws IOException {
        for (int port = ports.first(); ; port++) {
            try {
                return new ServerSocket(port, BACKLOG, address);
            } catch (BindException e) {
                if (port == ports.last())
                    throw new BindException("cannot listen on port " + ports + ": " + e.getMessage());
            }
        }
    }
}
