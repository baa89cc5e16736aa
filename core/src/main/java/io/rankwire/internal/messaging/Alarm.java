package io.rankwire.internal.messaging;

import org.jspecify.annotations.Nullable;

/** Lets transports wake an engine, even one that does not exist yet. Any thread may call it. */
public final class Alarm {
    private volatile @Nullable Engine engine;

    public void ring() {
        Engine current = engine;
        if (current != null) current.wake();
    }

    void attach(Engine engine) {
        this.engine = engine;
    }
}
