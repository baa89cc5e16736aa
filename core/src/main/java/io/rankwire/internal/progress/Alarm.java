package io.rankwire.internal.progress;

import org.jspecify.annotations.Nullable;

/** Lets transports wake an engine, even one that does not exist yet. Any thread may call it. */
public final class Alarm {
    private volatile @Nullable Runnable wake;

    public void ring() {
        Runnable current = wake;
        if (current != null) current.run();
    }

    void attach(Runnable action) {
        wake = action;
    }
}
