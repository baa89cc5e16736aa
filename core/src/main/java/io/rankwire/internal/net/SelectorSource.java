package io.rankwire.internal.net;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.Selector;

/** Lets a {@link Watcher} block on NIO channels, beside whichever selector their owner polls. */
public final class SelectorSource implements Watcher.Source, AutoCloseable {
    private final Selector selector;

    public SelectorSource() throws IOException {
        selector = Selector.open();
    }

    /** Adds a channel, or changes what it is watched for. */
    public void watch(SelectableChannel channel, int operations) throws ClosedChannelException {
        channel.register(selector, operations);
        selector.wakeup(); // A selection that is under way would not see the change.
    }

    @Override
    public void await() throws IOException {
        selector.select(_ -> {});
    }

    @Override
    public void interrupt() {
        selector.wakeup();
    }

    @Override
    public void close() throws IOException {
        selector.close();
    }
}
