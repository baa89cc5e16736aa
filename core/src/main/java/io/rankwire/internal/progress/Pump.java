package io.rankwire.internal.progress;

/** Something with frames to push, which the engine turns in every pass from {@link Agenda#keepPumping} until it is idle. */
public abstract class Pump {
    boolean listed;

    /** Pushes what the lanes have room for, and returns a count of it. */
    protected abstract int pump();

    protected abstract boolean hasWork();
}
