package io.rankwire.internal.job;

import io.rankwire.Job;
import io.rankwire.RankwireException;
import io.rankwire.internal.api.comm.RankCommunicator;
import io.rankwire.internal.api.rank.Meetings;
import io.rankwire.internal.api.rank.Rank;
import io.rankwire.internal.collective.plan.select.Cluster;
import io.rankwire.internal.collective.shm.ControlBlock;
import io.rankwire.internal.collective.shm.Segment;
import io.rankwire.internal.control.Arrival;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.observe.Instruments;
import io.rankwire.internal.progress.Alarm;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.progress.SystemScheduler;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.credit.Limits;
import io.rankwire.internal.protocol.inspect.Inspector;
import io.rankwire.internal.protocol.inspect.Tally;
import io.rankwire.internal.protocol.lifecycle.Shutdown;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.recovery.Agreements;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.status.Snapshot;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Network;
import io.rankwire.internal.transport.Wiring;
import io.rankwire.internal.transport.endpoint.Endpoints;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportProvider;
import java.lang.ref.Cleaner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part among the processes that have joined together: puts the layers together, and takes them apart.
 *
 * <p>A job starts as one cohort. Each repair, growth and connection makes another, with its own lanes, shared memory and choice of
 * algorithms, so that it is as quick as a job that had started so. A later cohort closes once its communicators are closed or
 * unreachable, and their operations have finished.
 */
final class Cohort implements Rank.Owner {
    private static final long EXIT_LOCK_NS = 2_000_000_000;
    private static final long SNAPSHOT_LOCK_NS = 1_000_000_000;
    private static final long IDLE_POLL_NS = 20_000_000;

    final Bootstrap bootstrap;
    final Roster roster;
    final Engine engine;
    final Scheduler scheduler;

    /** Null in a job's first cohort, where each rank is its own place. */
    private final @Nullable Identities identities;

    private final RankJob job;
    private final Messenger messenger;
    private final Rank rank;
    private final Alarm alarm = new Alarm();
    private final Instruments instruments;
    private final long closeTimeoutNs;
    private final Optional<Path> sharedFolder;
    private final AtomicInteger holds = new AtomicInteger();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final @Nullable ExitHook exitHook;
    private volatile boolean over;
    private volatile @Nullable RuntimeException exclusion;

    /** Whether it is known to be part of this rank's job, so that to be left out of it is to fail. */
    volatile boolean binding;

    /**
     * All ranks call this together, and then {@link #start}.
     *
     * @param guise null for a job's first cohort
     */
    Cohort(
            RankJob job,
            Bootstrap bootstrap,
            Settings settings,
            List<TransportProvider> providers,
            Surroundings surroundings,
            Identities.@Nullable Guise guise) {
        this.job = job;
        this.bootstrap = bootstrap;
        binding = guise == null;
        closeTimeoutNs = settings.get(TransportSettings.CLOSE_TIMEOUT).toNanos();
        sharedFolder = settings.find(TransportSettings.SHM_DIR);
        var wiring = new Wiring(bootstrap, settings, providers);
        roster = new Roster(bootstrap, settings, surroundings.threads(), wiring.offer());
        identities = guise == null ? null : new Identities(bootstrap, guise);
        scheduler = surroundings.clock() != null ? surroundings.clock() : new SystemScheduler(roster.oversubscribed);
        Simulation simulation = surroundings.simulation();

        Network network = wiring.connect(new JobContext(bootstrap, settings, roster, scheduler, alarm), roster.offers);
        Cluster cluster;
        try {
            cluster = ClusterSurvey.conduct(bootstrap, settings, roster, network, simulation);
            bootstrap.joined();
        } catch (RuntimeException | Error e) {
            for (Transport transport : network.transports()) transport.close();
            throw e;
        }
        if (settings.get(JobSettings.VERBOSE)) {
            System.err.println(
                    "rankwire: rank " + bootstrap.rank() + " on " + bootstrap.hostName() + ": " + network.describe());
        }
        var limits = Limits.of(
                roster.unexpectedLimit,
                bootstrap.size(),
                roster.oversubscribed,
                settings.find(TransportSettings.EAGER_LIMIT));
        var endpoints = new Endpoints(bootstrap.rank(), network);
        engine = new Engine(endpoints, scheduler, roster.oversubscribed);
        messenger = new Messenger(engine, endpoints, limits, settings.get(JobSettings.STRICT));
        CommonMemory memory = network.commonMemory().orElse(null);
        rank = new Rank(
                this,
                engine,
                messenger,
                cluster,
                new Agreements(engine.agenda(), messenger, bootstrap.size(), roster::hostOf),
                memory == null ? null : new Segment(memory, bootstrap.rank()),
                simulation == null ? null : simulation.switches());

        instruments = new Instruments(engine, messenger.inspector(), job.home);
        // Shared memory and threads hold nothing back.
        boolean buffered =
                !surroundings.threads() && simulation == null && bootstrap.size() > 1 && !network.isAllCommonMemory();
        exitHook = buffered ? new ExitHook(this::onExit) : null;
    }

    /** Starts to run, and returns the communicator of all its ranks. It keeps no reference to that. */
    RankCommunicator start(String name, Settings settings) {
        RankCommunicator world = openWorld(name);
        messenger.inspector().watch(awaited -> bootstrap.tell(Frame.Kind.STALLED, awaited.toByteArray()));
        engine.start(alarm, this::onHalt);
        bootstrap.listen(new RankEvents(job, this, messenger.departures()));
        if (job.home.launched() && settings.get(JobSettings.SEND_TRACE))
            instruments.trace(traceOriginNs(world), name, bootstrap.rank());
        if (job.home.launched() && settings.get(JobSettings.SEND_TOTALS)) instruments.total();
        instruments.start();
        return world;
    }

    /** What another job has sent can break only the bridge to it. */
    private void onHalt(Throwable cause) {
        if (isForeign() && !(cause instanceof Error)) bootstrap.fail(cause);
        else job.fail(cause);
    }

    private long traceOriginNs(RankCommunicator world) {
        if (job.traceOriginNs == 0) {
            job.traceOriginNs = identities != null
                    ? identities.traceOriginNs()
                    : ClockSync.originNs(world, System::nanoTime, other -> hostOf(other) == hostOf(bootstrap.rank()));
        }
        return job.traceOriginNs;
    }

    void registerBean(Supplier<List<Tally>> tallies) {
        instruments.registerBean(tallies);
    }

    private RankCommunicator openWorld(String name) {
        Segment segment = rank.segment;
        int[] ranks = new int[bootstrap.size()];
        for (int each = 0; each < ranks.length; each++) ranks[each] = each;
        // All ranks have the same first context id and the same first control block.
        int[] zeros = new int[ranks.length];
        int[] numbers = new int[ranks.length];
        ControlBlock controlBlock = null;
        if (segment != null) {
            Arrays.fill(numbers, segment.reserve());
            controlBlock = segment.open(ranks, bootstrap.rank(), numbers, segment.firstChunk());
        }
        return new RankCommunicator(rank, new Context(name, bootstrap.rank(), ranks, zeros), ranks, controlBlock);
    }

    boolean isFirst() {
        return identities == null;
    }

    /** Whether it came from a port, and so has a secret and perhaps ranks that are not the job's. */
    boolean isForeign() {
        return identities != null && identities.foreign;
    }

    /** The rank of the job's first world that a rank is or replaces, or {@link Arrival#ANYWHERE}. */
    int placeOf(int other) {
        return identities == null ? other : identities.placeOf(other);
    }

    /** How reports on the whole job name a rank, or -1 if they cannot. */
    int labelOf(int other) {
        return isForeign() ? -1 : placeOf(other) == Arrival.ANYWHERE ? other : placeOf(other);
    }

    List<Tally> tallies() {
        engine.enter();
        try {
            return messenger.inspector().tallies();
        } finally {
            engine.leave();
        }
    }

    Snapshot snapshot(Predicate<Thread> ours) {
        if (engine.halt().isSet()) return Snapshot.of(engine.halt().failure().detail());
        if (!engine.tryEnter(SNAPSHOT_LOCK_NS)) return Inspector.busy(ours);
        try {
            return messenger.inspector().snapshot(ours);
        } finally {
            engine.leaveUnchanged();
        }
    }

    boolean isIdle() {
        if (!engine.tryEnter(IDLE_POLL_NS)) return false;
        try {
            return engine.isIdle() || engine.agenda().isClosing();
        } finally {
            engine.leaveUnchanged();
        }
    }

    /** Returns once it is closed, by whichever thread. */
    void close() {
        close(false);
    }

    /** A loss in the background is the job's to throw, so the job has it before this counts as closed. */
    private void close(boolean background) {
        if (closed.getAndSet(true)) {
            while (!over) scheduler.park(IDLE_POLL_NS);
            return;
        }
        try {
            takeApart();
        } catch (RankwireException loss) {
            if (!background) throw loss;
            job.defer(loss);
        } finally {
            job.forget(this);
            over = true;
        }
    }

    private void takeApart() {
        if (exitHook != null) exitHook.remove();
        Shutdown.Outcome outcome = Shutdown.Outcome.ABRUPT;
        List<String> litter;
        engine.enter();
        try {
            litter = messenger.isStrict() && !engine.halt().isSet() ? litter() : List.of();
            outcome = shutDown();
            instruments.close();
        } finally {
            engine.leave();
            reportExclusion();
            bootstrap.close(outcome.note(), outcome.decisions());
        }
        if (outcome.loss() != null) throw new RankwireException("close: " + outcome.loss());
        if (binding) engine.halt().checkWasShown("close");
        if (!litter.isEmpty()) {
            throw new RankwireException("close: rank " + bootstrap.rank() + " has left behind (RANKWIRE_STRICT):\n  "
                    + String.join("\n  ", litter));
        }
    }

    private List<String> litter() {
        engine.poll();
        List<String> litter = new ArrayList<>(messenger.inspector().unreceived());
        litter.addAll(rank.describeUnawaited());
        return litter;
    }

    private Shutdown.Outcome shutDown() {
        try {
            return engine.halt().isSet()
                    ? Shutdown.Outcome.ABRUPT
                    : messenger.shutdown().run(closeTimeoutNs);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.close();
            messenger.pool().close();
        }
    }

    /** As {@link RankJob#abandon}. */
    void abandon() {
        if (closed.getAndSet(true)) return;
        try {
            if (exitHook != null) {
                exitHook.remove();
                onExit();
            }
            engine.ended("this rank has exited");
            if (!engine.tryEnter(EXIT_LOCK_NS))
                throw new IllegalStateException("a rank exited inside a reduction's operator");
            try {
                engine.close();
                instruments.close();
            } finally {
                engine.leaveUnchanged();
            }
            if (!isFirst()) bootstrap.hangUp();
        } finally {
            over = true;
        }
    }

    /** The job stays open, since the program's own hooks may still use it. */
    private void onExit() {
        if (!engine.tryEnter(EXIT_LOCK_NS)) return; // A reduction's operator has called System.exit.
        String loss;
        try {
            loss = engine.agenda().isClosing() ? null : messenger.shutdown().flush(closeTimeoutNs);
        } finally {
            engine.leave();
        }
        if (loss != null) job.fail(new RankwireException("the JVM exited without closing its Job, and " + loss));
        else reportExclusion();
    }

    /** A program may catch the exception, but the job must not end as if all its ranks had done their part. */
    private void reportExclusion() {
        RuntimeException cause = exclusion;
        if (cause != null && binding) job.fail(cause);
    }

    @Override
    public Job job() {
        return job;
    }

    @Override
    public Meetings meetings() {
        return new CohortMeetings(job, this);
    }

    @Override
    public int processOf(int other) {
        return identities == null ? other : identities.processOf(other);
    }

    @Override
    public int rankOf(int process) {
        return identities != null ? identities.rankOf(process) : process < bootstrap.size() ? process : -1;
    }

    @Override
    public @Nullable Runnable hold(Object user) {
        if (isFirst()) return null;
        holds.incrementAndGet();
        var held = new AtomicBoolean(true);
        Runnable release = () -> {
            if (held.getAndSet(false) && holds.decrementAndGet() == 0 && !closed.get())
                scheduler.startBackground("rankwire-closing-" + bootstrap.rank(), this::closeOnceIdle);
        };
        return scheduler.isVirtual() ? release : Collector.CLEANER.register(user, release)::clean;
    }

    private void closeOnceIdle() {
        while (!isIdle()) scheduler.park(IDLE_POLL_NS);
        close(true);
    }

    /** Has a thread, which a job of one cohort is spared. */
    private static final class Collector {
        static final Cleaner CLEANER = Cleaner.create();
    }

    @Override
    public int hostOf(int other) {
        return roster.hostOf(other);
    }

    @Override
    public Optional<Path> sharedFolder() {
        return sharedFolder;
    }

    @Override
    public void blame(int culprit) {
        if (!isForeign() && placeOf(culprit) != Arrival.ANYWHERE) job.home.blame(placeOf(culprit));
    }

    @Override
    public void excluded(RuntimeException cause) {
        if (exclusion == null) exclusion = cause;
    }

    @Override
    public void abort(int status, String reason) {
        job.abort(status, reason);
        engine.halt().check("abort");
    }
}
