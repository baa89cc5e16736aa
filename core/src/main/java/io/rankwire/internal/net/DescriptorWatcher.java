package io.rankwire.internal.net;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Libc;
import io.rankwire.internal.os.NativeHeap;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Watches a Linux file descriptor for input. An epoll set is such a one, and watching it takes none of its events. */
public final class DescriptorWatcher extends Watcher {
    private static @Nullable Epoll shared;

    private final Epoll epoll;
    private final int descriptor;
    private boolean closed;

    private DescriptorWatcher(Epoll epoll, int descriptor, Runnable wake) {
        super(wake);
        this.epoll = epoll;
        this.descriptor = descriptor;
    }

    public static synchronized Watcher of(int descriptor, Runnable wake) throws IOException {
        if (shared == null || !shared.isOpen()) shared = new Epoll();
        var watcher = new DescriptorWatcher(shared, descriptor, wake);
        shared.add(watcher);
        if (shared.control(Epoll.ADD, descriptor, Epoll.ONE_SHOT) == 0) return watcher;
        IOException failure = Epoll.failure("epoll_ctl");
        shared.remove(watcher);
        throw failure;
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        synchronized (DescriptorWatcher.class) {
            epoll.control(Epoll.DELETE, descriptor, 0);
            epoll.remove(this);
        }
    }

    @Override
    WatcherThread thread() {
        return epoll;
    }

    @Override
    void listen() {
        if (epoll.control(Epoll.MODIFY, descriptor, Epoll.INPUT | Epoll.ONE_SHOT) != 0) signal();
    }

    /** The constants are from {@code sys/epoll.h}. An event's data is its descriptor. */
    private static final class Epoll extends WatcherThread {
        static final int ADD = 1;
        static final int DELETE = 2;
        static final int MODIFY = 3;
        static final int INPUT = 1;
        static final int ONE_SHOT = 1 << 30;
        private static final int CLOSE_ON_EXEC = 0x80000;
        /** {@code epoll_event} is packed on x86-64 alone. */
        private static final int DATA_OFFSET = System.getProperty("os.arch").equals("amd64") ? 4 : 8;

        private static final int EVENT_BYTES = DATA_OFFSET + Long.BYTES;
        private static final int MAX_EVENTS = 64;

        private final MemorySegment control = Libc.function("epoll_ctl");
        private final MemorySegment wait = Libc.function("epoll_wait");
        private final MemorySegment count = Libc.function("eventfd_write");
        private final MemorySegment close = Libc.function("close");
        private final int set;
        private final int interruption;
        /** The thread's events, and behind them the argument of {@link #control}. */
        private final long events;

        Epoll() throws IOException {
            super("rankwire-watcher");
            set = Libc.attempt(Libc.function("epoll_create1"), CLOSE_ON_EXEC, 0, 0, 0, 0, 0);
            if (set < 0) throw failure("epoll_create1");
            events = NativeHeap.allocateZeroed((MAX_EVENTS + 1L) * EVENT_BYTES);
            interruption = Libc.attempt(Libc.function("eventfd"), 0, CLOSE_ON_EXEC, 0, 0, 0, 0);
            if (interruption >= 0 && control(ADD, interruption, INPUT) == 0) return;
            IOException failure = failure("eventfd");
            release();
            throw failure;
        }

        static IOException failure(String function) {
            return new IOException(
                    function + ": " + Libc.describe(Libc.errno()) + "; if descriptors have run out, raise ulimit -n");
        }

        synchronized int control(int operation, int descriptor, int wanted) {
            long event = events + (long) MAX_EVENTS * EVENT_BYTES;
            Raw.putInt(event, wanted);
            Raw.putInt(event + DATA_OFFSET, descriptor);
            return Libc.attempt(control, set, operation, descriptor, event, 0, 0);
        }

        @Override
        void await() {
            int ready = (int) Libc.call(wait, set, events, MAX_EVENTS, -1, 0, 0);
            for (int i = 0; i < ready; i++) {
                int descriptor = Raw.getInt(events + (long) i * EVENT_BYTES + DATA_OFFSET);
                for (Watcher watcher : watchers()) {
                    if (((DescriptorWatcher) watcher).descriptor == descriptor) watcher.signal();
                }
            }
        }

        @Override
        void interrupt() {
            Libc.callInt(count, interruption, 1, 0);
        }

        @Override
        void release() {
            Libc.callInt(close, interruption, 0, 0);
            Libc.callInt(close, set, 0, 0);
            NativeHeap.free(events);
        }
    }
}
