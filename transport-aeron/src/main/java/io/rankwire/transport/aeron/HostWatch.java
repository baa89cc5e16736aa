package io.rankwire.transport.aeron;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Tells a paused peer from a host that is cut off, which over UDP are equally silent. It opens a TCP connection to the
 * silent peer's port: a kernel that refuses it, or accepts it, is there.
 */
final class HostWatch {
    static final long INTERVAL_NS = 1_000_000_000;

    private static final long SUSPICIOUS_NS = 1_000_000_000;

    private final InetSocketAddress peer;
    private @Nullable SocketChannel probe;

    /** Counted in checks, so that a pause of this rank is not held against the peer. */
    private long silenceNs;

    HostWatch(InetSocketAddress peer) {
        this.peer = peer;
    }

    /** Called once in each interval with the time since the peer spoke. Returns how long its host has been silent. */
    long check(long unheardNs) {
        boolean suspicious = unheardNs > SUSPICIOUS_NS && !peer.getAddress().isLoopbackAddress();
        silenceNs += INTERVAL_NS;
        if (!suspicious || answered()) silenceNs = 0;
        close();
        if (suspicious) ask();
        return silenceNs;
    }

    void close() {
        CloseHelper.quietClose(probe);
        probe = null;
    }

    private boolean answered() {
        try {
            return probe != null && probe.finishConnect();
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    private void ask() {
        try {
            probe = SocketChannel.open();
            probe.configureBlocking(false);
            probe.connect(peer);
        } catch (IOException e) {
            if (e instanceof ConnectException) silenceNs = 0;
            close();
        }
    }
}
