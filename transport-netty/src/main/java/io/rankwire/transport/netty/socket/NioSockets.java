package io.rankwire.transport.netty.socket;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Silence;
import io.rankwire.internal.net.ChannelWatcher;
import io.rankwire.internal.net.Watcher;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** The JDK's sockets, for systems without Netty's native library. */
public final class NioSockets implements Sockets {
    private final Selector selector;
    private final ChannelWatcher watcher;
    private final Silence.KeepAlive keepAlive;
    private final View firstView = new View();
    private final View secondView = new View();
    private final ByteBuffer[] pieces = new ByteBuffer[2];
    private final List<ServerSocketChannel> listeners = new ArrayList<>();

    public NioSockets(Duration hostTimeout, Runnable wake) throws IOException {
        selector = Selector.open();
        watcher = ChannelWatcher.open(wake);
        keepAlive = Silence.KeepAlive.of(hostTimeout);
    }

    @Override
    public int listen(List<InetAddress> addresses, int port, Runnable onCaller) throws IOException {
        int chosen = port;
        try {
            for (InetAddress address : addresses) {
                ServerSocketChannel channel = ServerSocketChannel.open();
                listeners.add(channel);
                channel.bind(new InetSocketAddress(address, chosen), BACKLOG).configureBlocking(false);
                register(channel, SelectionKey.OP_ACCEPT).attach(onCaller);
                chosen = channel.socket().getLocalPort();
            }
            return chosen;
        } catch (IOException e) {
            stopListening();
            throw e;
        }
    }

    @Override
    public @Nullable Stream accept() throws IOException {
        SocketChannel channel = null;
        for (int i = 0; i < listeners.size() && channel == null; i++)
            channel = listeners.get(i).accept();
        if (channel == null) return null;
        try {
            configure(channel);
            return new NioStream(channel);
        } catch (IOException e) {
            closeQuietly(channel);
            throw e;
        }
    }

    @Override
    public Stream dial(@Nullable InetAddress from, InetSocketAddress to) throws IOException {
        SocketChannel channel = SocketChannel.open();
        try {
            configure(channel);
            if (from != null) channel.bind(new InetSocketAddress(from, 0));
            channel.connect(to);
            return new NioStream(channel);
        } catch (IOException e) {
            closeQuietly(channel);
            throw e;
        }
    }

    @Override
    public void select() throws IOException {
        selector.selectNow(key -> {
            if (key.isValid() && key.attachment() instanceof Runnable handler) handler.run();
        });
    }

    @Override
    public Watcher watcher() {
        return watcher;
    }

    @Override
    public void stopListening() {
        listeners.forEach(NioSockets::closeQuietly);
        listeners.clear();
    }

    @Override
    public void close() {
        watcher.close();
        stopListening();
        closeQuietly(selector);
    }

    private void configure(SocketChannel channel) throws IOException {
        channel.configureBlocking(false);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (!channel.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) return;
        channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, keepAlive.idleSeconds());
        channel.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, keepAlive.intervalSeconds());
        channel.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, keepAlive.probes());
    }

    private SelectionKey register(SelectableChannel channel, int operations) throws IOException {
        watcher.watch(channel, operations);
        return channel.register(selector, operations);
    }

    private static void closeQuietly(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception ignored) {
            // The descriptor is released all the same.
        }
    }

    private final class NioStream implements Stream {
        private final SocketChannel channel;
        private final SelectionKey key;

        /** Whether a stack overflow may have left the channel's lock with the thread that it struck. */
        private boolean struck;

        NioStream(SocketChannel channel) throws IOException {
            this.channel = channel;
            this.key = register(channel, channel.isConnected() ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT);
        }

        @Override
        public void onReady(Runnable handler) {
            key.attach(handler);
        }

        @Override
        public boolean establish() throws IOException {
            if (!channel.isConnected() && channel.finishConnect()) awaitRoom(false);
            return channel.isConnected();
        }

        @Override
        public boolean isConnected() {
            return channel.isConnected();
        }

        @Override
        public int read(long address, int bytes) throws IOException {
            try {
                return channel.read(firstView.of(address, bytes));
            } catch (StackOverflowError e) {
                struck = true;
                throw e;
            }
        }

        @Override
        public int write(long first, int firstBytes, long second, int secondBytes) throws IOException {
            if (struck) throw new IOException("a stack overflow has struck this connection");
            try {
                if (secondBytes == 0) return channel.write(firstView.of(first, firstBytes));
                if (firstBytes == 0) return channel.write(secondView.of(second, secondBytes));
                pieces[0] = firstView.of(first, firstBytes);
                pieces[1] = secondView.of(second, secondBytes);
                return (int) channel.write(pieces);
            } catch (StackOverflowError e) {
                struck = true;
                throw e;
            }
        }

        @Override
        public void awaitRoom(boolean wanted) throws IOException {
            int operations = SelectionKey.OP_READ | (wanted ? SelectionKey.OP_WRITE : 0);
            if (operations == key.interestOps()) return;
            key.interestOps(operations);
            watcher.watch(channel, operations);
        }

        @Override
        public void close() {
            // Closing takes that lock, and the rank must be free to report its failure.
            if (struck) Daemons.start("rankwire-tcp-close", () -> closeQuietly(channel));
            else closeQuietly(channel);
        }
    }
}
