package io.rankwire.internal.control;

import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.PortRange;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Accepts connections, and hands on those that prove the secret, each on a thread of its own. */
public final class Listener implements AutoCloseable {
    /** Past this many, the oldest is dropped: silent strangers cannot keep a rank out. */
    static final int MAX_UNPROVED = 256;

    private static final int HANDSHAKE_TIMEOUT_MS = 120_000;
    private static final int BACKLOG = 4096;

    /** A port that the system chose for one address may be taken on another. */
    private static final int MAX_CHOICES = 16;

    private final List<ServerSocket> servers;
    private final byte[] secret;
    private final Handshake.Guests guests;
    private final Encryption encryption;
    private final SequencedSet<Socket> unproved = new LinkedHashSet<>();
    private @Nullable SSLContext tls;

    /** Binds the first free port of the range. */
    public Listener(InetAddress address, PortRange ports, byte[] secret, Encryption encryption) throws IOException {
        this(List.of(address), ports, secret, Handshake.Guests.NONE, encryption, false);
    }

    /**
     * Binds the first port of the range that is free on all addresses. This host's processes use the first address.
     *
     * @param polled whether a {@link Switchboard} may take over its links
     */
    Listener(
            List<InetAddress> addresses,
            PortRange ports,
            byte[] secret,
            Handshake.Guests guests,
            Encryption encryption,
            boolean polled)
            throws IOException {
        Shortage.prepare();
        this.servers = bind(addresses, ports, polled);
        this.secret = secret;
        this.guests = guests;
        this.encryption = encryption;
    }

    public int port() {
        return servers.getFirst().getLocalPort();
    }

    /** How a process of this host reaches it. */
    Token localToken() {
        InetAddress bound = servers.getFirst().getInetAddress();
        return new Token(secret, port(), List.of(bound.isAnyLocalAddress() ? Token.LOOPBACK : bound.getHostAddress()));
    }

    /** {@code handler} owns each link that it is given. */
    public void start(Consumer<Link> handler) {
        for (ServerSocket server : servers) Daemons.start("rankwire-listener", () -> acceptAll(server, handler));
    }

    @Override
    public synchronized void close() {
        servers.forEach(Listener::closeQuietly);
        unproved.forEach(Listener::closeQuietly);
    }

    static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same.
        }
    }

    private void acceptAll(ServerSocket server, Consumer<Link> handler) {
        while (!server.isClosed()) {
            try {
                acceptOne(server, handler);
            } catch (OutOfMemoryError e) {
                Shortage.pause(e, 0); // The caller tries again, until its own time-out.
            }
        }
    }

    private void acceptOne(ServerSocket server, Consumer<Link> handler) {
        PatientSocket socket;
        try {
            Socket accepted = server.accept();
            socket = accepted instanceof PatientSocket patient ? patient : new PolledSocket(accepted.getChannel());
        } catch (IOException closedOrOutOfDescriptors) {
            Daemons.sleep(50);
            return;
        }
        try {
            admit(socket);
            Daemons.start("rankwire-link", () -> serve(socket, handler));
        } catch (OutOfMemoryError e) {
            closeQuietly(socket);
            throw e;
        }
    }

    private synchronized void admit(Socket socket) {
        if (unproved.size() == MAX_UNPROVED) closeQuietly(unproved.removeFirst());
        unproved.add(socket);
    }

    private void serve(PatientSocket socket, Consumer<Link> handler) {
        Link link = null;
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(HANDSHAKE_TIMEOUT_MS);
            link = Handshake.asServer(socket, secret, guests, encryption, this::tls);
        } catch (IOException | OutOfMemoryError strangerOrTooEarly) {
            return;
        } finally {
            if (link == null) closeQuietly(socket);
            synchronized (this) {
                unproved.remove(socket);
            }
        }
        handler.accept(link);
    }

    private synchronized SSLContext tls() {
        if (tls == null) tls = JobTls.context(secret);
        return tls;
    }

    private static List<ServerSocket> bind(List<InetAddress> addresses, PortRange ports, boolean polled)
            throws IOException {
        boolean any = ports.isAny();
        for (int attempt = 0; ; attempt++) {
            List<ServerSocket> servers = new ArrayList<>();
            try {
                int port = any ? 0 : ports.first() + attempt;
                for (InetAddress address : addresses) {
                    servers.add(polled ? ServerSocketChannel.open().socket() : new PatientSocket.Server());
                    servers.getLast().bind(new InetSocketAddress(address, port), BACKLOG);
                    port = servers.getLast().getLocalPort();
                }
                return servers;
            } catch (IOException e) {
                servers.forEach(Listener::closeQuietly);
                if (!(e instanceof BindException) || attempt == (any ? MAX_CHOICES : ports.last() - ports.first()))
                    throw new BindException("cannot listen on port " + ports + ": " + e.getMessage());
            }
        }
    }
}
