package io.rankwire.internal.observe;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.inspect.Inspector;
import io.rankwire.internal.protocol.inspect.Tally;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** One rank's observer. The engine has it only while something listens, so it costs nothing otherwise. */
public final class Instruments implements Observer, FlightRecorderListener {
    private final Engine engine;
    private final Inspector inspector;
    private final Bootstrap bootstrap;
    private @Nullable Trace trace;
    private @Nullable Totals totals;
    private @Nullable TrafficBean bean;
    private boolean recording;

    /** Tells its totals from those of other cohorts and processes with the rank. */
    private int series;

    /** The threads that are in a call which is recorded as a whole. */
    private final Set<Thread> inCalls = new HashSet<>();

    public Instruments(Engine engine, Inspector inspector, Bootstrap bootstrap) {
        this.engine = engine;
        this.inspector = inspector;
        this.bootstrap = bootstrap;
    }

    /** Has {@code jrun} get a timeline, whose zero is at {@code originNs}. This is rank {@code self} of {@code cohort}. */
    public void trace(long originNs, String cohort, int self) {
        trace = new Trace(bootstrap, originNs, cohort, self);
    }

    /** Has {@code jrun} get totals. */
    public void total() {
        totals = new Totals();
        series = ThreadLocalRandom.current().nextInt();
    }

    public void registerBean(Supplier<List<Tally>> tallies) {
        bean = TrafficBean.register(bootstrap.rank(), tallies);
    }

    /** Takes the engine's lock itself. */
    public void start() {
        // An event class would start the recorder's machinery, which takes longer than joining a job.
        FlightRecorder.addListener(this);
        update(FlightRecorder.isInitialized() && FlightEvents.areEnabled());
    }

    /** Call it under the lock, once the engine has closed. */
    public void close() {
        tick();
        if (bean != null) bean.unregister();
        FlightRecorder.removeListener(this);
    }

    @Override
    public void recordingStateChanged(Recording changed) {
        update(FlightEvents.areEnabled());
    }

    @Override
    public void started(Operation operation, boolean blocking) {
        // In this order, a message's marks lie inside its calls.
        if (trace != null && operation instanceof Receive receive && !receive.probe) trace.follow(receive);
        if (!inCalls.contains(Thread.currentThread())) timeUntilDone(operation, blocking);
        if (trace != null && operation instanceof Send send) trace.follow(send);
    }

    private void timeUntilDone(Operation operation, boolean blocking) {
        Timing timing = time(operation.isCollective(), blocking);
        operation.addListener(done -> {
            Facts facts = done.facts();
            Failure failure = done.failure();
            if (facts != null) timing.end(facts, failure == null ? null : failure.detail());
        });
    }

    @Override
    public Timing beginCall(boolean collective) {
        Thread thread = Thread.currentThread();
        if (!inCalls.add(thread)) return (_, _) -> {};
        Timing timing = time(collective, true);
        return (facts, failure) -> {
            inCalls.remove(thread);
            timing.end(facts, failure);
        };
    }

    @Override
    public Runnable beginRegion(String name) {
        long startNs = System.nanoTime();
        FlightEvents.Region event = recording ? FlightEvents.beginRegion() : null;
        Trace.Region traced = trace == null ? null : trace.beginRegion(name, startNs);
        return () -> {
            long endNs = System.nanoTime();
            if (event != null) event.commit(bootstrap.rank(), name);
            if (totals != null) totals.addRegion(name, endNs - startNs);
            if (traced != null) traced.end(endNs);
        };
    }

    private Timing time(boolean collective, boolean blocking) {
        Thread thread = Thread.currentThread();
        long startNs = System.nanoTime();
        FlightEvents.Call event = recording ? FlightEvents.begin(collective) : null;
        return (facts, failure) -> {
            long endNs = System.nanoTime();
            String call = facts.call();
            if (event != null) event.commit(bootstrap.rank(), call, facts, failure);
            if (totals != null) totals.addCall(call, facts.bytes(), endNs - startNs);
            if (trace != null) trace.add(call, facts, failure, thread, blocking, startNs, endNs);
        };
    }

    @Override
    public void waited(BitSet ranks, long durationNs) {
        if (totals != null) totals.addWait(ranks, durationNs);
    }

    @Override
    public void tick() {
        if (trace != null) trace.flush();
        if (totals != null) bootstrap.tellTotals(series, totals.encode(inspector.tallies()));
    }

    private void update(boolean recorded) {
        engine.enter();
        try {
            recording = recorded;
            engine.agenda().observer = recorded || trace != null || totals != null ? this : null;
        } finally {
            engine.leave();
        }
    }
}
