package io.rankwire.transport.netty.socket;

import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.LinuxSocket;
import io.netty.channel.epoll.Native;
import io.netty.channel.unix.FileDescriptor;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.net.DescriptorWatcher;
import io.rankwire.internal.net.Watcher;
import io.rankwire.internal.os.ArraySocket;
import io.rankwire.internal.os.Libc;
import io.rankwire.internal.os.NativeHeap;
import io.rankwire.internal.os.Platform;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Netty's native sockets in one level-triggered epoll set.
 *
 * <p>Netty's event loops belong to one thread for life, while any thread may drive a rank. So the descriptors are used
 * without channels, and the set is asked directly.
 */
public final class EpollSockets implements Sockets {
    private static final int MAX_EVENTS = 64;

    /** Holds the class's set-up back until Linux is known. */
    private static final class Calls {
        static final MemorySegment EPOLL_WAIT = Libc.function("epoll_wait");

        static final int EVENT_BYTES = Native.sizeofEpollEvent();
        static final int DESCRIPTOR_OFFSET = Native.offsetofEpollData();
    }

    private final FileDescriptor epoll = Native.newEpollCreate();

    private final long events = NativeHeap.allocate((long) MAX_EVENTS * Calls.EVENT_BYTES);
    private final Watcher watcher;
    private final byte[] callerAddress = new byte[32];
    private final Duration hostTimeout;
    private final List<LinuxSocket> listeners = new ArrayList<>();
    private @Nullable Runnable[] handlers = new Runnable[256];
    private @Nullable ArraySocket arrays;

    /** For the arguments and results of the streams' system calls. */
    final long scratch = NativeHeap.allocate(EpollStream.SCRATCH_BYTES);

    public EpollSockets(Duration hostTimeout, Runnable wake) throws IOException {
        this.hostTimeout = hostTimeout;
        try {
            watcher = DescriptorWatcher.of(epoll.intValue(), wake);
        } catch (IOException e) {
            release();
            throw e;
        }
    }

    /** Why this process cannot use them, if so. */
    public static Optional<String> obstacle() {
        if (!Platform.LINUX) return Optional.of("epoll needs Linux");
        NativeFolder.choose();
        return Optional.ofNullable(Epoll.unavailabilityCause()).map(String::valueOf);
    }

    @Override
    public int listen(List<InetAddress> addresses, int port, Runnable onCaller) throws IOException {
        int chosen = port;
        try {
            for (InetAddress address : addresses) {
                LinuxSocket socket = newSocket();
                listeners.add(socket);
                socket.setReuseAddress(true);
                socket.bind(new InetSocketAddress(address, chosen));
                socket.listen(BACKLOG);
                Native.epollCtlAdd(epoll.intValue(), socket.intValue(), Native.EPOLLIN);
                handle(socket, onCaller);
                chosen = socket.localAddress().getPort();
            }
            return chosen;
        } catch (IOException e) {
            stopListening();
            throw e;
        }
    }

    @Override
    public @Nullable Stream accept() throws IOException {
        int descriptor = -1;
        for (int i = 0; i < listeners.size() && descriptor < 0; i++)
            descriptor = listeners.get(i).accept(callerAddress);
        if (descriptor < 0) return null;
        LinuxSocket socket = LinuxSocket.newSocket(descriptor);
        try {
            return adopt(socket, true);
        } catch (IOException e) {
            closeQuietly(socket);
            throw e;
        }
    }

    @Override
    public Stream dial(@Nullable InetAddress from, InetSocketAddress to) throws IOException {
        LinuxSocket socket = newSocket();
        try {
            if (from != null) socket.bind(new InetSocketAddress(from, 0));
            socket.connect(to);
            return adopt(socket, false);
        } catch (IOException e) {
            closeQuietly(socket);
            throw e;
        }
    }

    @Override
    public void select() throws IOException {
        int ready = Libc.attempt(Calls.EPOLL_WAIT, epoll.intValue(), events, MAX_EVENTS, 0, 0, 0);
        if (ready < 0 && Libc.errno() != Libc.EINTR)
            throw new IOException("epoll_wait: " + Libc.describe(Libc.errno()));
        for (int i = 0; i < ready; i++) {
            Runnable handler = handlers[Raw.getInt(events + (long) i * Calls.EVENT_BYTES + Calls.DESCRIPTOR_OFFSET)];
            if (handler != null) handler.run();
        }
    }

    @Override
    public Watcher watcher() {
        return watcher;
    }

    @Override
    public void stopListening() {
        listeners.forEach(this::release);
        listeners.clear();
    }

    @Override
    public void close() {
        watcher.close();
        stopListening();
        release();
    }

    private void release() {
        closeQuietly(epoll);
        NativeHeap.free(events);
        NativeHeap.free(scratch);
    }

    /** Linked on first use, which a job of short messages never pays for. */
    ArraySocket arrays() {
        if (arrays == null) arrays = new ArraySocket();
        return arrays;
    }

    void handle(LinuxSocket socket, @Nullable Runnable handler) {
        int descriptor = socket.intValue();
        if (descriptor >= handlers.length) handlers = Arrays.copyOf(handlers, 2 * descriptor);
        handlers[descriptor] = handler;
    }

    void awaitRoom(LinuxSocket socket, boolean wanted) throws IOException {
        Native.epollCtlMod(epoll.intValue(), socket.intValue(), Native.EPOLLIN | (wanted ? Native.EPOLLOUT : 0));
    }

    void release(LinuxSocket socket) {
        handle(socket, null);
        try {
            // Closing alone would leave it in the set while a child process that is starting holds a copy.
            Native.epollCtlDel(epoll.intValue(), socket.intValue());
        } catch (IOException notInTheSet) {
            // Which is the aim.
        }
        closeQuietly(socket);
    }

    private Stream adopt(LinuxSocket socket, boolean connected) throws IOException {
        var stream = new EpollStream(this, socket, connected, hostTimeout);
        handle(socket, null);
        Native.epollCtlAdd(epoll.intValue(), socket.intValue(), Native.EPOLLIN | (connected ? 0 : Native.EPOLLOUT));
        return stream;
    }

    private static LinuxSocket newSocket() throws IOException {
        try {
            return LinuxSocket.newSocketStream();
        } catch (RuntimeException e) {
            throw new IOException(e.getMessage() + "; if descriptors have run out, raise ulimit -n", e);
        }
    }

    private static void closeQuietly(FileDescriptor descriptor) {
        try {
            descriptor.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same.
        }
    }
}
