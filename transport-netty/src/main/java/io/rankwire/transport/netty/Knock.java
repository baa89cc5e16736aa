package io.rankwire.transport.netty;

import io.rankwire.internal.net.NetPath;
import io.rankwire.internal.transport.Provable;
import io.rankwire.transport.netty.socket.Sockets;
import io.rankwire.transport.netty.socket.Stream;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Tries a path by connecting to the peer's port and hanging up. The peer's kernel answers, even while the peer is paused. */
final class Knock implements Provable.Trial {
    private static final long RETRY_NS = 250_000_000;

    private final Sockets sockets;
    private final NetPath path;
    private final int port;
    private @Nullable Stream stream;
    private long dueNs = System.nanoTime();

    Knock(Sockets sockets, NetPath path, int port) {
        this.sockets = sockets;
        this.path = path;
        this.port = port;
    }

    @Override
    public boolean advance() {
        try {
            if (stream == null && System.nanoTime() - dueNs >= 0)
                stream = sockets.dial(
                        path.source(), new InetSocketAddress(path.remote().address(), port));
            return stream != null && stream.establish();
        } catch (IOException refusedOrUnrouted) {
            close();
            dueNs = System.nanoTime() + RETRY_NS;
            return false;
        }
    }

    @Override
    public void close() {
        if (stream != null) stream.close();
        stream = null;
    }
}
