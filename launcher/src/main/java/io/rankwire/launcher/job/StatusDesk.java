package io.rankwire.launcher.job;

import io.rankwire.internal.control.Beacon;
import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.Listener;
import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.PortRange;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers {@code jrun status} on loopback, for as long as this process lives. */
final class StatusDesk {
    /** Held, since the file closes with it. */
    @SuppressWarnings("UnusedVariable")
    private static @Nullable Closeable beacon;

    private StatusDesk() {}

    /** {@code reports} is given a reader for each request, on any thread. */
    static void open(String description, Consumer<Consumer<String>> reports) {
        Daemons.start("jrun-status", () -> {
            try {
                var listener =
                        new Listener(LaunchedRank.agentAddress(), PortRange.ANY, Secrets.random(), Encryption.NEVER);
                listener.start(link -> {
                    if (link.receive() == null) link.close();
                    else reports.accept(link::answer);
                });
                long number =
                        Long.getLong(Signals.SCRIPT_PID, ProcessHandle.current().pid());
                beacon = Beacon.light(number, listener, description);
            } catch (IOException e) {
                System.err.println("jrun: warning: jrun status will not find this job: " + e);
            }
        });
    }
}
