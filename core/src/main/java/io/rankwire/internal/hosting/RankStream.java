package io.rankwire.internal.hosting;

import java.io.PrintStream;

/** One rank's standard output or error: the stream that it began with, and the one that its program has set. */
final class RankStream {
    /** Set while a thread writes to a program's own stream, which may well pass its bytes on to {@code System.out}. */
    private static final ThreadLocal<Boolean> FORWARDING = new ThreadLocal<>();

    private final PrintStream original;
    private volatile PrintStream current;

    RankStream(PrintStream original) {
        this.original = original;
        this.current = original;
    }

    PrintStream get() {
        return current;
    }

    void set(PrintStream stream) {
        current = stream instanceof DividedOutput ? original : stream;
    }

    /** The stream to write to now. Pass it to {@link #leave} afterwards. */
    PrintStream enter() {
        PrintStream stream = current;
        if (original.equals(stream) || FORWARDING.get() != null) return original;
        FORWARDING.set(true);
        return stream;
    }

    void leave(PrintStream entered) {
        if (!original.equals(entered)) FORWARDING.remove();
    }
}
