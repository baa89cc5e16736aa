package io.rankwire.transport.netty.socket;

import io.rankwire.internal.net.Watcher;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A listening socket, the streams to and from it, and their readiness.  */
public interface Sockets extends AutoCloseable {
    int BACKLOG = 4096;

    /**
     * Listens on one port of all addresses, or on none, and returns the port. {@code onCaller} runs when there is
     * something to {@link #accept}.
     */
    int listen(List<InetAddress> addresses, int port, Runnable onCaller) throws IOException;

    @Nullable
    Stream accept() throws IOException;

    /** Turns away those who are calling, and all who call later. */
    void stopListening();

    /** Starts to connect, from the given address if there is one. */
    Stream dial(@Nullable InetAddress from, InetSocketAddress to) throws IOException;

    /** Runs the handlers of the sockets that are ready now. */
    void select() throws IOException;

    /** Of all the sockets. It is closed with them. */
    Watcher watcher();

    /** The streams must have been closed. */
    @Override
    void close();
}
