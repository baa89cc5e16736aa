package io.rankwire.internal.job;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.Traffic;
import io.rankwire.internal.api.comm.RankCommunicator;
import io.rankwire.internal.api.profile.MarkedRegion;
import io.rankwire.internal.api.rank.Rank;
import io.rankwire.internal.api.span.Spans;
import io.rankwire.internal.collective.plan.select.Cluster;
import io.rankwire.internal.collective.shm.ControlBlock;
import io.rankwire.internal.collective.shm.Segment;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Bootstraps;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.observe.Instruments;
import io.rankwire.internal.progress.Alarm;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.progress.SystemScheduler;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.credit.Limits;
import io.rankwire.internal.protocol.inspect.Tally;
import io.rankwire.internal.protocol.lifecycle.Shutdown;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.recovery.Agreements;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Network;
import io.rankwire.internal.transport.Providers;
import io.rankwire.internal.transport.Wiring;
import io.rankwire.internal.transport.endpoint.Endpoints;
import io.rankwire.internal.transport.shm.ShmProvider;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportProvider;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One rank of a job: puts the layers together, and takes them apart. */
public final class RankJob implements Job {

    private static final long EXIT_LOCK_NS = 2_000_000_000;

    private final Bootstrap bootstrap;
    private final Roster roster;
    private final Engine engine;
    private final Messenger messenger;
    private final Instruments instruments;
    private final long closeTimeoutNs;
    private final Optional<Path> sharedFolder;
    private final RankCommunicator world;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final @Nullable ExitHook exitHook;
    private volatile @Nullable RuntimeException exclusion;

    /** Joins whatever job this process was started in. */
    public static RankJob joinAsProcess(Settings settings) {
        List<TransportProvider> providers = checkedProviders(settings);
        return join(Bootstraps.connect(settings), settings, providers);
    }

    /** Joins {@code jrun}'s job, as one of several ranks in this JVM. */
    public static RankJob joinHosted(LaunchedRank launched, Settings settings) {
        List<TransportProvider> providers = checkedProviders(settings);
        for (int i = 0; i < providers.size(); i++) {
            if (providers.get(i) instanceof ShmProvider) providers.set(i, new ShmProvider(true));
        }
        return join(launched.join(), settings, providers);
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

        this.bootstrap = bootstrap;
        this.closeTimeoutNs = settings.get(TransportSettings.CLOSE_TIMEOUT).toNanos();
        sharedFolder = settings.find(TransportSettings.SHM_DIR);
        var wiring = new Wiring(bootstrap, settings, providers);
        roster = new Roster(bootstrap, settings, threads, wiring.offer());
        Scheduler scheduler = clock != null ? clock : new SystemScheduler(roster.oversubscribed);
        var alarm = new Alarm();
        Network network = wiring.connect(new JobContext(bootstrap, settings, roster, scheduler, alarm), roster.offers);
        Cluster cluster;
        try {
            cluster = ClusterSurvey.conduct(bootstrap, settings, roster, network, simulation);
        } catch (RuntimeException | Error e) {
            for (Transport transport : network.transports()) transport.close();
            throw e;
        }
        if (settings.get(JobSettings.VERBOSE)) {
            System.err.println("rankwire: rank " + bootstrap.rank() + " on " + hostName() + ": " + network.describe());
        }
        var limits = Limits.of(
                roster.unexpectedLimit,
                bootstrap.size(),
                roster.oversubscribed,
                settings.find(TransportSettings.EAGER_LIMIT));
        var endpoints = new Endpoints(bootstrap.rank(), network);
        engine = new Engine(endpoints, scheduler, roster.oversubscribed);
        messenger = new Messenger(engine, endpoints, limits);
        CommonMemory memory = network.commonMemory().orElse(null);
        var rank = new Rank(
                new Surroundings(),
                engine,
                messenger,
                cluster,
                new Agreements(engine.agenda(), messenger, bootstrap.size(), roster::hostOf),
                memory == null ? null : new Segment(memory, bootstrap.rank()),
                simulation == null ? null : simulation.switches());
        world = openWorld(rank);
        messenger.inspector().watch(awaited -> bootstrap.tell(Frame.Kind.STALLED, awaited.toByteArray()));
        instruments = new Instruments(engine, messenger.inspector(), bootstrap);
        engine.start(alarm, bootstrap::fail);
        // Shared memory and threads hold nothing back.
        boolean buffered = !threads && simulation == null && bootstrap.size() > 1 && !network.isAllCommonMemory();
        exitHook = buffered ? new ExitHook(this::onExit) : null;
        bootstrap.listen(new RankEvents(engine, messenger));
        startInstruments(settings);
    }

    private void startInstruments(Settings settings) {
        if (bootstrap.launched() && settings.get(JobSettings.SEND_TRACE)) {
            instruments.trace(ClockSync.originNs(
                    world, System::nanoTime, rank -> roster.hostOf(rank) == roster.hostOf(bootstrap.rank())));
        }
        if (bootstrap.launched() && settings.get(JobSettings.SEND_TOTALS)) instruments.total();
        if (settings.get(JobSettings.JMX)) instruments.registerBean(this::tallies);
        instruments.start();
    }

    private List<Tally> tallies() {
        engine.enter();
        try {
            return messenger.inspector().tallies();
        } finally {
            engine.leave();
        }
    }

    @Override
    public List<Traffic> traffic() {
        return tallies().stream().map(PeerTraffic::of).toList();
    }

    @Override
    public Region region(String name) {
        return MarkedRegion.open(engine, name);
    }

    private RankCommunicator openWorld(Rank self) {
        Segment segment = self.segment;
        int[] ranks = new int[bootstrap.size()];
        for (int rank = 0; rank < ranks.length; rank++) ranks[rank] = rank;
        // All ranks have the same first context id and the same first control block.
        int[] zeros = new int[ranks.length];
        int[] numbers = new int[ranks.length];
        ControlBlock controlBlock = null;
        if (segment != null) {
            Arrays.fill(numbers, segment.reserve());
            controlBlock = segment.open(ranks, bootstrap.rank(), numbers, segment.firstChunk());
        }
        var context = new Context("world", bootstrap.rank(), ranks, zeros);
        return new RankCommunicator(self, context, ranks, controlBlock);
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
        Shutdown.Outcome outcome = Shutdown.Outcome.ABRUPT;
        engine.enter();
        try {
            outcome = shutDown();
            instruments.close();
        } finally {
            engine.leave();
            reportExclusion();
            bootstrap.close(outcome.note());
        }
        if (outcome.loss() != null) throw new RankwireException("close: " + outcome.loss());
        engine.halt().checkWasShown("close");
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

    /**
     * Does what the end of a process would, for a rank whose JVM goes on: nothing more is sent, and no peer reaches its
     * memory.
     */
    public void abandon() {
        if (closed.getAndSet(true)) return;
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
        if (loss != null) bootstrap.fail(new RankwireException("the JVM exited without closing its Job, and " + loss));
        else reportExclusion();
    }

    /** A program may catch the exception, but the job must not end as if all its ranks had done their part. */
    private void reportExclusion() {
        RuntimeException cause = exclusion;
        if (cause != null) bootstrap.fail(cause);
    }

    public boolean isClosed() {
        return closed.get();
    }

    @Override
    public String toString() {
        return "Job[rank " + bootstrap.rank() + " of " + bootstrap.size() + " on " + hostName() + "]";
    }

    private final class Surroundings implements Rank.Owner {
        @Override
        public Job job() {
            return RankJob.this;
        }

        @Override
        public int hostOf(int rank) {
            return roster.hostOf(rank);
        }

        @Override
        public Optional<Path> sharedFolder() {
            return sharedFolder;
        }

        @Override
        public void blame(int culprit) {
            bootstrap.blame(culprit);
        }

        @Override
        public void excluded(RuntimeException cause) {
            if (exclusion == null) exclusion = cause;
        }

        @Override
        public void abort(int status, String reason) {
            bootstrap.abort(status, reason);
            engine.ended("this rank has aborted the job with status " + status + ": " + reason);
            engine.halt().check("abort");
        }
    }
}
