package io.rankwire.transport.netty;

import io.rankwire.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.CloseHelper;

/** Stands between the ranks of a test on loopback, and resets their connections. What it holds then is lost. */
final class Relay implements AutoCloseable {
    final AtomicInteger resets = new AtomicInteger();

    /** If not 0, each direction of a connection is reset after a random number of bytes below this. */
    volatile int maxBytes;

    /** Whether it reads and drops all that is sent. */
    volatile boolean swallows;

    private final Random random = new Random(1);
    private final Set<ServerSocket> listeners = ConcurrentHashMap.newKeySet();
    private final Set<CompletableFuture<Void>> acceptors = ConcurrentHashMap.newKeySet();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    /** The same transport, with a port of the relay's in its address. */
    Transport before(Transport transport) {
        byte[] address = transport.address();
        ByteBuffer fields = ByteBuffer.wrap(address);
        fields.putShort(1, (short) listen(Short.toUnsignedInt(fields.getShort(1))));
        return (Transport) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Transport.class}, (_, method, arguments) -> {
                    try {
                        return method.getName().equals("address") ? address : method.invoke(transport, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    void resetAll() {
        for (Socket socket : sockets) reset(socket);
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(listeners);
        // The kernel keeps a closed listener for as long as a thread is in accept, which may yet take a caller.
        acceptors.forEach(CompletableFuture::join);
        resetAll();
    }

    private int listen(int target) {
        try {
            var listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
            listeners.add(listener);
            Runnable accepting = () -> {
                while (!listener.isClosed()) serve(listener, target);
            };
            acceptors.add(
                    CompletableFuture.runAsync(accepting, Thread.ofPlatform().daemon()::start));
            return listener.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(ServerSocket listener, int target) {
        Socket caller = null;
        try {
            Socket from = listener.accept();
            caller = from;
            var to = new Socket(InetAddress.getLoopbackAddress(), target);
            for (Socket socket : Set.of(from, to)) {
                socket.setTcpNoDelay(true);
                sockets.add(socket);
            }
            Thread.ofPlatform().daemon().start(() -> carry(from, to));
            Thread.ofPlatform().daemon().start(() -> carry(to, from));
        } catch (IOException closedOrRefused) {
            if (caller != null) reset(caller);
        }
    }

    private void carry(Socket from, Socket to) {
        byte[] buffer = new byte[64 << 10];
        try {
            // One in four is cut about where the handshake is.
            long left = maxBytes == 0 ? Long.MAX_VALUE : 1 + random.nextInt(random.nextInt(4) == 0 ? 300 : maxBytes);
            for (int read; left > 0; left -= read) {
                read = from.getInputStream().read(buffer);
                if (read < 0) {
                    to.shutdownOutput();
                    return;
                }
                if (!swallows) to.getOutputStream().write(buffer, 0, (int) Math.min(read, left));
            }
            resets.incrementAndGet();
        } catch (IOException resetByAnother) {
            // It is passed on.
        }
        reset(from);
        reset(to);
    }

    private void reset(Socket socket) {
        sockets.remove(socket);
        try (socket) {
            socket.setSoLinger(true, 0);
        } catch (IOException closedAlready) {
            // That will do.
        }
    }
}
