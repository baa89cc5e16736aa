package io.rankwire.internal.control;

import io.rankwire.internal.status.Monitor;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Watches a coordinator's job as {@code jrun} would, and writes to this process's standard error. */
final class CoordinatorLookout extends Lookout {
    private static final long TICK_MS = 200;

    private final Coordinator coordinator;
    private final Map<Integer, String> hosts = new HashMap<>();

    CoordinatorLookout(Coordinator coordinator, int size, Duration warnAfter) {
        super(size, warnAfter);
        this.coordinator = coordinator;
    }

    void met(int rank, String host) {
        hosts.put(rank, host);
    }

    /** Runs until the job has ended. All other calls are made under the coordinator's monitor. */
    void run(Listener listener, int size) {
        Closeable beacon = () -> {};
        try {
            if (!coordinator.isMeeting())
                beacon = Beacon.light(
                        ProcessHandle.current().pid(),
                        listener,
                        size + " ranks, coordinated on port " + listener.port());
        } catch (IOException noTemporaryFolder) {
            // jrun status can still be given the address.
        }
        try {
            watch();
        } finally {
            Listener.closeQuietly(beacon);
        }
    }

    private void watch() {
        boolean damaged = false;
        while (!coordinator.hasFinished()) {
            try {
                if (!Daemons.sleep(TICK_MS)) return;
                synchronized (coordinator) {
                    if (damaged) startOver();
                    damaged = false;
                    monitor().tick(System.nanoTime());
                    coordinator.tick(System.nanoTime());
                }
            } catch (OutOfMemoryError e) {
                damaged = true;
                Shortage.pause(e, 0); // Nothing is lost by waiting, however long.
            }
        }
    }

    @Override
    protected void broadcast(Frame frame) {
        coordinator.broadcast(frame);
    }

    @Override
    public @Nullable String absence(int rank) {
        return coordinator.absence(rank);
    }

    @Override
    public String hostOf(int rank) {
        return hosts.getOrDefault(rank, "");
    }

    @Override
    public void warn(String report) {
        System.err.print("rankwire: warning: " + report);
    }

    @Override
    public void deadlocked(String report) {
        // The ranks of a meeting pass it on to whatever started them.
        if (!coordinator.isMeeting()) System.err.print("rankwire: " + report);
        coordinator.abort(Frame.of(Frame.Kind.ABORT, -1, Monitor.DEADLOCKED, report.stripTrailing()));
    }
}
