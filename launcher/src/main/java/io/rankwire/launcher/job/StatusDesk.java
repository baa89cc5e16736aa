package io.rankwire.launcher.job;

import io.rankwire.internal.control.Beacon;
import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.Listener;
import io.rankwire.internal.control.Lobby;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.PortRange;
import io.rankwire.launcher.Signals;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers {@code jrun status} and {@code jrun --join} on loopback. */
final class StatusDesk implements AutoCloseable {
    private @Nullable Closeable beacon;
    private @Nullable Listener listener;
    private boolean closed;
    private final byte[] secret;
    private final Lobby lobby;

    StatusDesk(byte[] secret, Lobby lobby) {
        this.secret = secret;
        this.lobby = lobby;
    }

    /** {@code reports} is given a reader for each request, on any thread. */
    void open(String description, Consumer<Consumer<String>> reports) {
        Daemons.start("jrun-status", () -> {
            try {
                listen(description, reports);
            } catch (IOException e) {
                System.err.println("jrun: warning: jrun status will not find this job: " + e);
            }
        });
    }

    /** A JVM's exit would wait 300 ms for the thread that accepts. */
    @Override
    public synchronized void close() {
        closed = true;
        if (listener != null) listener.close();
        try {
            if (beacon != null) beacon.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void listen(String description, Consumer<Consumer<String>> reports) throws IOException {
        if (closed) return;
        listener = new Listener(LaunchedRank.agentAddress(), PortRange.ANY, secret, Encryption.NEVER);
        listener.start(link -> {
            Frame first = link.receive();
            if (first == null) link.close();
            else if (first.kind() == Kind.REPORT) reports.accept(link::answer);
            else lobby.serve(link, first);
        });
        long number = Long.getLong(Signals.SCRIPT_PID, ProcessHandle.current().pid());
        beacon = Beacon.light(number, listener, description);
    }
}
