package io.rankwire.internal.net;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches NIO channels, beside whichever selector their owner polls. */
public final class ChannelWatcher extends Watcher {
    private static final long RELEASE_PAUSE_NS = 100_000;
    private static final long RELEASE_NS = 2_000_000_000;
    private static @Nullable Selection shared;

    private final Selection selection;
    private final List<SelectionKey> keys = new ArrayList<>();
    private boolean closed;

    /** A key's attachment. */
    private record Interest(Watcher watcher, int operations) {}

    private ChannelWatcher(Selection selection, Runnable wake) {
        super(wake);
        this.selection = selection;
    }

    public static synchronized ChannelWatcher open(Runnable wake) throws IOException {
        if (shared == null || !shared.isOpen()) shared = new Selection();
        var watcher = new ChannelWatcher(shared, wake);
        shared.add(watcher);
        return watcher;
    }

    /** Adds a channel, or changes what it is watched for. */
    public void watch(SelectableChannel channel, int operations) throws ClosedChannelException {
        boolean known = channel.keyFor(selection.selector) != null;
        SelectionKey key = channel.register(selection.selector, operations, new Interest(this, operations));
        selection.interrupt(); // A selection that is under way would not see the change.
        if (known) return;
        for (int i = keys.size() - 1; i >= 0; i--) {
            if (!keys.get(i).isValid()) keys.remove(i);
        }
        keys.add(key);
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        for (SelectionKey key : keys) key.cancel();
        selection.interrupt();
        // A channel keeps its port until every selector has dropped it.
        long startNs = System.nanoTime();
        for (SelectionKey key : keys) {
            while (key.channel().keyFor(selection.selector) != null && System.nanoTime() - startNs < RELEASE_NS)
                LockSupport.parkNanos(RELEASE_PAUSE_NS);
        }
        synchronized (ChannelWatcher.class) {
            selection.remove(this);
        }
    }

    @Override
    WatcherThread thread() {
        return selection;
    }

    @Override
    void listen() {
        for (int i = 0; i < keys.size(); i++)
            setInterest(keys.get(i), ((Interest) keys.get(i).attachment()).operations);
        selection.interrupt();
    }

    private static void setInterest(SelectionKey key, int operations) {
        try {
            if (key.isValid()) key.interestOps(operations);
        } catch (CancelledKeyException closedMeanwhile) {
            // Nothing more can happen on it.
        }
    }

    private static final class Selection extends WatcherThread implements Consumer<SelectionKey> {
        final Selector selector = Selector.open();

        Selection() throws IOException {
            super("rankwire-nio-watcher");
        }

        @Override
        void await() throws IOException {
            selector.select(this);
        }

        @Override
        public void accept(SelectionKey ready) {
            setInterest(ready, 0);
            ((Interest) ready.attachment()).watcher.signal();
        }

        @Override
        void interrupt() {
            selector.wakeup();
        }

        @Override
        void release() {
            try {
                selector.close();
            } catch (IOException ignored) {
                // Its descriptors are released all the same.
            }
        }
    }
}
