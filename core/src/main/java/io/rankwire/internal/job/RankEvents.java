package io.rankwire.internal.job;

import io.rankwire.internal.control.JobEvents;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.inspect.Inspector;
import io.rankwire.internal.protocol.lifecycle.Departures;
import io.rankwire.internal.status.Snapshot;
import java.util.function.Predicate;

/** Brings the launcher's news to a rank, from any thread. */
final class RankEvents implements JobEvents {
    private static final long SNAPSHOT_LOCK_NS = 1_000_000_000;

    private final Engine engine;
    private final Departures departures;
    private final Inspector inspector;

    RankEvents(Engine engine, Messenger messenger) {
        this.engine = engine;
        this.departures = messenger.departures();
        this.inspector = messenger.inspector();
    }

    @Override
    public void died(int rank, String cause) {
        engine.post(() -> departures.onDied(rank, cause), true);
    }

    @Override
    public void unreachable(int rank, String cause) {
        engine.post(() -> departures.onUnreachable(rank, cause), true);
    }

    @Override
    public void closed(int rank, byte[] note) {
        engine.post(() -> departures.onClosed(rank, note), false);
    }

    @Override
    public void ended(String reason) {
        engine.ended(reason);
    }

    @Override
    public void failed(Throwable cause) {
        engine.failed(cause);
    }

    @Override
    public void breakCycle() {
        engine.post(engine.waits()::breakCycle, true);
    }

    @Override
    public Snapshot status(Predicate<Thread> ours) {
        if (engine.halt().isSet()) return Snapshot.of(engine.halt().failure().detail());
        if (!engine.tryEnter(SNAPSHOT_LOCK_NS)) return Inspector.busy(ours);
        try {
            return inspector.snapshot(ours);
        } finally {
            engine.leaveUnchanged();
        }
    }
}
