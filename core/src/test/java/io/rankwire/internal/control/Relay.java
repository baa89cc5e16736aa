package io.rankwire.internal.control;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/** Stands between a rank and its coordinator on loopback, as a network would: it records, changes and resets. */
final class Relay implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket server = new ServerSocket(0, 8, LOOPBACK);
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final Thread acceptor;
    private final Semaphore gate = new Semaphore(1);
    private final ByteArrayOutputStream record = new ByteArrayOutputStream();

    /** The places in each direction at which a byte is set to zero. */
    volatile int zeroFromClientAt = -1;

    volatile int zeroFromServerAt = -1;

    Relay(int target) throws IOException {
        acceptor = Daemons.start("relay", () -> {
            try {
                while (!server.isClosed()) {
                    Socket client = server.accept();
                    gate.acquireUninterruptibly();
                    gate.release();
                    Socket upstream = new Socket(LOOPBACK, target);
                    sockets.addAll(List.of(client, upstream));
                    Daemons.start("relay-up", () -> pump(client, upstream, zeroFromClientAt));
                    Daemons.start("relay-down", () -> pump(upstream, client, zeroFromServerAt));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    /** All that has passed, a character for each byte. */
    String seen() {
        return record.toString(StandardCharsets.ISO_8859_1);
    }

    /** Has new connections wait until {@link #release}. */
    void hold() {
        gate.acquireUninterruptibly();
    }

    void release() {
        gate.release();
    }

    /** Resets the present connections at both ends. New ones pass. */
    void reset() throws IOException {
        List<Socket> present = List.copyOf(sockets);
        sockets.removeAll(present);
        for (Socket socket : present) socket.setSoLinger(true, 0);
        for (Socket socket : present) socket.close();
    }

    @Override
    public void close() throws IOException {
        server.close();
        Daemons.join(acceptor, 30_000); // The port takes calls for as long as a thread is in accept().
        reset();
    }

    private void pump(Socket from, Socket to, int zeroAt) {
        byte[] buffer = new byte[4096];
        try {
            int passed = 0;
            for (int bytes; (bytes = from.getInputStream().read(buffer)) > 0; passed += bytes) {
                if (zeroAt >= passed && zeroAt < passed + bytes) buffer[zeroAt - passed] = 0;
                record.write(buffer, 0, bytes);
                to.getOutputStream().write(buffer, 0, bytes);
            }
            to.shutdownOutput();
        } catch (IOException reset) {
            // Both sockets are closed with the relay.
        }
    }
}
