package io.rankwire.internal.api;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.Traffic;
import io.rankwire.internal.bootstrap.Bootstrap;
import io.rankwire.internal.bootstrap.Bootstraps;
import io.rankwire.internal.bootstrap.Frame;
import io.rankwire.internal.bootstrap.JobEvents;
import io.rankwire.internal.bootstrap.ThreadBootstrap;
import io.rankwire.internal.collective.Board;
import io.rankwire.internal.collective.Boards;
import io.rankwire.internal.collective.Switches;
import io.rankwire.internal.messaging.Alarm;
import io.rankwire.internal.messaging.Context;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.messaging.Limits;
import io.rankwire.internal.messaging.Scheduler;
import io.rankwire.internal.messaging.SystemScheduler;
import io.rankwire.internal.messaging.Tally;
import io.rankwire.internal.observe.Instruments;
import io.rankwire.internal.recovery.Ballots;
import io.rankwire.internal.reduce.Reducer;
import io.rankwire.internal.reduce.Reducers;
import io.rankwire.internal.select.Cluster;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.status.Snapshot;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Network;
import io.rankwire.internal.transport.Providers;
import io.rankwire.internal.transport.Wiring;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportProvider;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One rank of a job: puts the layers together, and takes them apart. */
public final class RankJob implements Job {
    /** A program that makes a new operation for each call starts over at this many. */
    private static final int USER_REDUCERS = 32;

    private final Bootstrap bootstrap;
    private final Roster roster;
    private final Cluster cluster;
    private final Engine engine;
    private final @Nullable Switches switches;
    private final @Nullable Boards boards;
    private final Reducers reducers = new Reducers();
    private final Map<UserOp, Reducer> userReducers = new HashMap<>();
    private final Ballots ballots;
    private final Instruments instruments;
    private final long closeTimeoutNs;
    private final Optional<Path> sharedFolder;
    private final RankCommunicator world;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final @Nullable ExitHook exitHook;
    private volatile @Nullable RuntimeException exclusion;

    /** Joins whatever job this process was started in. */
    public static RankJob join(Settings settings) {
        RankJob simulated = Simulation.hostedJob(settings);
        if (simulated != null) return simulated;
        List<TransportProvider> providers = checkedProviders(settings);
        return join(Bootstraps.connect(settings), settings, providers);
    }

    /** Joins the job that a token stands for. */
    public static RankJob join(Settings settings, String token, int rank, int size) {
        List<TransportProvider> providers = checkedProviders(settings);
        return join(Bootstraps.connect(settings, token, rank, size), settings, providers);
    }

    private static List<TransportProvider> checkedProviders(Settings settings) {
        settings.validate();
        List<TransportProvider> providers = Providers.installed();
        Providers.checkNames(providers, settings);
        return providers;
    }

    private static RankJob join(Bootstrap bootstrap, Settings settings, List<TransportProvider> providers) {
        if (bootstrap.rank() == 0 && !bootstrap.launched()) warnOfMisspellings(settings);
        if (bootstrap instanceof ThreadBootstrap alone) ThreadLookout.watchAlone(alone, settings);
        try {
            return new RankJob(bootstrap, settings, providers, false, null);
        } catch (RuntimeException | Error e) {
            bootstrap.close(new byte[0]);
            throw e;
        }
    }

    static void warnOfMisspellings(Settings settings) {
        for (String warning : settings.warnings())
            System.getLogger("io.rankwire").log(System.Logger.Level.WARNING, warning);
    }

    /**
     * All ranks call this together.
     *
     * @param threads whether they are threads of this JVM
     * @param clock the engine's way of waiting, or null for real time
     */
    RankJob(
            Bootstrap bootstrap,
            Settings settings,
            List<TransportProvider> providers,
            boolean threads,
            @Nullable Scheduler clock) {
        this(bootstrap, settings, providers, threads, clock, null);
    }

    RankJob(
            Bootstrap bootstrap,
            Settings settings,
            List<TransportProvider> providers,
            boolean threads,
            @Nullable Scheduler clock,
            @Nullable Simulation simulation) {
        switches = simulation == null ? null : simulation.switches();
        this.bootstrap = bootstrap;
        this.closeTimeoutNs = settings.get(TransportSettings.CLOSE_TIMEOUT).toNanos();
        sharedFolder = settings.find(TransportSettings.SHM_DIR);
        roster = new Roster(bootstrap, settings, threads);
        Scheduler scheduler = clock != null ? clock : new SystemScheduler(roster.crowded);
        var alarm = new Alarm();
        Network network = Wiring.connect(
                bootstrap, settings, new JobContext(bootstrap, settings, roster, scheduler, alarm), providers);
        try {
            cluster = ClusterSurvey.conduct(bootstrap, settings, roster, network, simulation);
        } catch (RuntimeException | Error e) {
            for (Transport transport : network.transports()) transport.close();
            throw e;
        }
        if (settings.get(JobSettings.VERBOSE)) {
            System.err.println("rankwire: rank " + bootstrap.rank() + " on " + hostName() + ": " + network.describe());
        }
        var limits = new Limits(roster.window, roster.crowded, settings.find(TransportSettings.EAGER_LIMIT));
        engine = new Engine(bootstrap.rank(), network, limits, scheduler);
        CommonMemory memory = network.commonMemory().orElse(null);
        boards = memory == null ? null : new Boards(memory, bootstrap.rank());
        ballots = new Ballots(engine, bootstrap.size());
        world = openWorld(network);
        engine.inspector().watch(awaited -> bootstrap.tell(Frame.Kind.STALLED, awaited.toByteArray()));
        instruments = new Instruments(engine, bootstrap);
        engine.start(alarm, bootstrap::fail);
        // Shared memory and threads hold nothing back.
        boolean buffered = !threads && simulation == null && bootstrap.size() > 1 && !network.isAllCommonMemory();
        exitHook = buffered ? new ExitHook(this::onExit) : null;
        bootstrap.listen(new Events());
        startInstruments(settings);
    }

    private void startInstruments(Settings settings) {
        if (bootstrap.launched() && settings.get(JobSettings.SEND_TRACE)) {
            instruments.trace(
                    ClockSync.originNs(world, System::nanoTime, rank -> hostOf(rank) == hostOf(engine.rank())));
        }
        if (bootstrap.launched() && settings.get(JobSettings.SEND_TOTALS)) instruments.total();
        if (settings.get(JobSettings.JMX)) instruments.registerBean(this::tallies);
        instruments.start();
    }

    private List<Tally> tallies() {
        engine.enter();
        try {
            return engine.inspector().tallies();
        } finally {
            engine.leave();
        }
    }

    @Override
    public List<Traffic> traffic() {
        return tallies().stream().map(PeerTraffic::of).toList();
    }

    private RankCommunicator openWorld(Network network) {
        int[] ranks = new int[bootstrap.size()];
        for (int rank = 0; rank < ranks.length; rank++) ranks[rank] = rank;
        // All ranks have the same first context id and the same first board, both 0.
        int[] zeros = new int[ranks.length];
        Board board = null;
        if (boards != null && network.isAllCommonMemory()) {
            boards.reserve();
            board = boards.open(ranks, bootstrap.rank(), zeros, boards.firstSheet());
        }
        var context = new Context("world", bootstrap.rank(), ranks, zeros);
        return new RankCommunicator(this, context, ranks, board != null, board);
    }

    @Override
    public Communicator world() {
        return world;
    }

    @Override
    public int localRank() {
        return roster.localRank;
    }

    @Override
    public int localSize() {
        return roster.localSize;
    }

    @Override
    public String hostName() {
        return bootstrap.hostName();
    }

    @Override
    public Span allocate(DataType type, long count) {
        return Spans.allocate(type, count);
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) return;
        if (exitHook != null) exitHook.remove();
        Engine.Closed outcome = Engine.Closed.ABRUPTLY;
        engine.enter();
        try {
            outcome = engine.close(closeTimeoutNs);
            instruments.close();
        } finally {
            engine.leave();
            reportExclusion();
            bootstrap.close(outcome.note());
        }
        if (outcome.loss() != null) throw new RankwireException("close: " + outcome.loss());
        engine.checkHaltWasShown("close");
    }

    /** The job stays open, since the program's own hooks may still use it. */
    private void onExit() {
        String loss = engine.flush(closeTimeoutNs);
        if (loss != null) bootstrap.fail(new RankwireException("the JVM exited without closing its Job, and " + loss));
        else reportExclusion();
    }

    /** A program may catch the exception, but the job must not end as if all its ranks had done their part. */
    private void reportExclusion() {
        RuntimeException cause = exclusion;
        if (cause != null) bootstrap.fail(cause);
    }

    /** Says that the other ranks go on without this one, or cannot go on at all. */
    void excluded(RuntimeException cause) {
        if (exclusion == null) exclusion = cause;
    }

    public boolean isClosed() {
        return closed.get();
    }

    @Override
    public String toString() {
        return "Job[rank " + bootstrap.rank() + " of " + bootstrap.size() + " on " + hostName() + "]";
    }

    Engine engine() {
        return engine;
    }

    int hostOf(int rank) {
        return roster.hostOf(rank);
    }

    Optional<Path> sharedFolder() {
        return sharedFolder;
    }

    Ballots ballots() {
        return ballots;
    }

    Cluster cluster() {
        return cluster;
    }

    @Nullable
    Boards boards() {
        return boards;
    }

    @Nullable
    Switches switches() {
        return switches;
    }

    Reducers reducers() {
        return reducers;
    }

    Reducer reducerOf(UserOp op) {
        Reducer reducer = userReducers.get(op);
        if (reducer == null) {
            if (userReducers.size() == USER_REDUCERS) userReducers.clear();
            reducer = reducers.custom(op.type(), op.width(), op.combiner()::combine);
            userReducers.put(op, reducer);
        }
        return reducer;
    }

    void blame(int culprit) {
        bootstrap.blame(culprit);
    }

    /** Tells the launcher that this rank is about to fail, probably because of an exception that has yet to show. */
    void expectCause() {
        bootstrap.blame(bootstrap.rank());
    }

    void abort(int status, String reason) {
        bootstrap.abort(status, reason);
        engine.ended("this rank has aborted the job with status " + status + ": " + reason);
        engine.checkRunning("abort");
    }

    private final class Events implements JobEvents {
        @Override
        public void died(int rank, String cause) {
            engine.died(rank, cause);
        }

        @Override
        public void unreachable(int rank, String cause) {
            engine.unreachable(rank, cause);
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
            engine.breakCycle();
        }

        @Override
        public void closed(int rank, byte[] note) {
            engine.closed(rank, note);
        }

        @Override
        public Snapshot status(Predicate<Thread> ours) {
            return engine.inspector().snapshot(ours);
        }
    }
}
