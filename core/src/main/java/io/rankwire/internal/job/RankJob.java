package io.rankwire.internal.job;

import io.rankwire.Bridge;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Job;
import io.rankwire.Port;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.Traffic;
import io.rankwire.internal.api.profile.MarkedRegion;
import io.rankwire.internal.api.span.Spans;
import io.rankwire.internal.control.Arrival;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Bootstraps;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.JobUnderWay;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.protocol.inspect.Tally;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.status.Snapshot;
import io.rankwire.internal.transport.Providers;
import io.rankwire.internal.transport.shm.ShmProvider;
import io.rankwire.spi.TransportProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One process's part in a job: its {@link Cohort}s, and its link to whatever started it. */
public final class RankJob implements Job {
    /** The job that {@code join()} gives a thread of a test. */
    private static volatile @Nullable InheritableThreadLocal<RankJob> bound;

    /** Leads to the launcher or the coordinator, for as long as the job is open. It is also that of the first cohort. */
    final Bootstrap home;

    final Settings settings;
    final Surroundings surroundings;
    final List<TransportProvider> providers;

    /** Null unless this process came late. */
    final @Nullable Arrival arrival;

    /** By {@link System#nanoTime}; 0 without a trace. */
    volatile long traceOriginNs;

    /** Whether a test has killed it. */
    volatile boolean killed;

    /** The oldest first. */
    private final List<Cohort> cohorts = new CopyOnWriteArrayList<>();

    private final Cohort worldCohort;
    private final Communicator world;
    private final @Nullable Bridge parent;
    private final AtomicBoolean closed = new AtomicBoolean();
    private @Nullable Doorway doorway;
    private volatile boolean aborting;
    private volatile @Nullable RankwireException deferred;

    /** Joins whatever job this process was started in. */
    public static RankJob joinAsProcess(Settings settings) {
        List<TransportProvider> providers = checkedProviders(settings);
        return join(Bootstraps.connect(settings), settings, providers);
    }

    /** Joins {@code jrun}'s job, as one of several ranks in this JVM. */
    public static RankJob joinHosted(LaunchedRank launched, Settings settings) {
        List<TransportProvider> providers = sharingHeap(checkedProviders(settings));
        return join(launched.join(), settings, providers);
    }

    static List<TransportProvider> sharingHeap(List<TransportProvider> providers) {
        for (int i = 0; i < providers.size(); i++) {
            if (providers.get(i) instanceof ShmProvider) providers.set(i, new ShmProvider(true));
        }
        return providers;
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

    /** The job of the calling thread, if a test has bound one to it. */
    public static @Nullable RankJob ofThread() {
        InheritableThreadLocal<RankJob> jobs = bound;
        return jobs == null ? null : jobs.get();
    }

    void bindToThread() {
        synchronized (RankJob.class) {
            if (bound == null) bound = new InheritableThreadLocal<>();
            bound.set(this);
        }
    }

    /** All ranks call this together. For the last two arguments, see {@link Surroundings}. */
    RankJob(
            Bootstrap bootstrap,
            Settings settings,
            List<TransportProvider> providers,
            boolean threads,
            @Nullable Scheduler clock) {
        this(bootstrap, settings, providers, new Surroundings(threads, clock, null));
    }

    RankJob(Bootstrap home, Settings settings, List<TransportProvider> providers, Surroundings surroundings) {
        this.home = home;
        this.settings = settings;
        this.providers = providers;
        this.surroundings = surroundings;
        Cohort first = null;
        Arrival late = null;
        try {
            first = new Cohort(this, home, settings, providers, surroundings, null);
        } catch (JobUnderWay e) {
            late = e.arrival();
        }
        arrival = late;
        try {
            Doorway.Entry entry = first == null ? Growth.awaitAdmission(this) : start(first, "world", settings);
            worldCohort = entry.cohort();
            world = entry.world();
            if (first == null) home.listen(new LateEvents(this));
            if (settings.get(JobSettings.JMX)) worldCohort.registerBean(this::tallies);
            String port = first != null && home.launched() ? settings.get(JobSettings.PARENT) : "";
            parent = port.isEmpty() ? null : world.connect(port, 0, settings.get(JobSettings.JOIN_TIMEOUT));
        } catch (RuntimeException | Error e) {
            abandon();
            throw e;
        }
    }

    Doorway.Entry start(Cohort cohort, String name, Settings own) {
        cohorts.add(cohort);
        var entry = new Doorway.Entry(cohort, cohort.start(name, own));
        if (!isClosed()) return entry;
        cohort.close(); // Another thread has closed the job, and may have missed this one.
        throw new IllegalArgumentException("the job is closed");
    }

    void forget(Cohort cohort) {
        cohorts.remove(cohort);
    }

    int openCohorts() {
        return cohorts.size();
    }

    Cohort worldCohort() {
        return worldCohort;
    }

    synchronized Doorway doorway() {
        if (doorway == null) doorway = new Doorway(this);
        return doorway;
    }

    /** Keeps what went wrong in closing a cohort for {@link #close}. */
    void defer(RankwireException failure) {
        if (deferred == null) deferred = failure;
    }

    /** Has all calls throw. */
    void end(String reason) {
        for (Cohort cohort : cohorts) cohort.engine.ended(reason);
    }

    /** Leaves the job as a rank that has failed. It may be repeated. */
    void fail(Throwable cause) {
        home.fail(cause);
        for (Cohort cohort : cohorts) {
            if (!cohort.isFirst()) cohort.bootstrap.fail(cause);
        }
        if (cohorts.size() > 1) end("this rank has failed: " + cause);
    }

    /** Ranks that came late may have another launcher, or none, so the job's later cohorts are told too. */
    void abort(int status, String reason) {
        aborting = true;
        for (Cohort cohort : cohorts.reversed()) {
            if (!cohort.isFirst() && !cohort.isForeign())
                cohort.bootstrap.spread(Frame.of(Kind.ABORT, -1, status, reason));
        }
        home.abort(status, reason);
        end("this rank has aborted the job with status " + status + ": " + reason);
    }

    /** An abort or a deadlock in a later cohort. */
    void obey(Frame abort) {
        if (!aborting) home.obey(abort);
    }

    /**
     * What this rank is doing, for whoever watches a cohort, or with null the launcher of a rank that came late. Only a rank
     * whose other cohorts are idle can be part of a deadlock. Another job learns nothing of them.
     */
    Snapshot status(@Nullable Cohort asking, Predicate<Thread> ours) {
        Snapshot own = (asking != null ? asking : worldCohort).snapshot(ours);
        for (Cohort other : cohorts.reversed()) {
            if (other.equals(asking) || other.isIdle()) continue;
            if (asking != null && (asking.isForeign() || !own.waits().isEmpty())) return own.forReport(rank -> rank);
            Snapshot elsewhere = other.snapshot(ours);
            if (!elsewhere.waits().isEmpty())
                return elsewhere.forReport(asking == null || asking.isFirst() ? other::labelOf : _ -> -1);
        }
        return asking != null ? own : own.forReport(worldCohort::labelOf);
    }

    private List<Tally> tallies() {
        List<Cohort> open = cohorts.isEmpty() ? List.of(worldCohort) : List.copyOf(cohorts);
        Map<Integer, Tally> byPeer = new TreeMap<>();
        for (Cohort cohort : open) {
            for (Tally tally : cohort.tallies()) {
                int peer = cohort.labelOf(tally.peer());
                if (peer >= 0) byPeer.put(peer, tally.addTo(byPeer.get(peer), peer));
            }
        }
        return List.copyOf(byPeer.values());
    }

    @Override
    public List<Traffic> traffic() {
        return tallies().stream().map(PeerTraffic::of).toList();
    }

    @Override
    public Region region(String name) {
        return MarkedRegion.open(worldCohort.engine, name);
    }

    @Override
    public Communicator world() {
        return world;
    }

    @Override
    public boolean joinedLate() {
        return arrival != null;
    }

    @Override
    public Optional<Bridge> parent() {
        return Optional.ofNullable(parent);
    }

    @Override
    public Port openPort() {
        return doorway().openPort(worldCohort.bootstrap.singleMachine());
    }

    @Override
    public int localRank() {
        return worldCohort.roster.localRank;
    }

    @Override
    public int localSize() {
        return worldCohort.roster.localSize;
    }

    @Override
    public String hostName() {
        return home.hostName();
    }

    @Override
    public Span allocate(DataType type, long count) {
        return Spans.allocate(type, count);
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) return;
        try {
            for (Cohort cohort : List.copyOf(cohorts).reversed()) {
                try {
                    cohort.close();
                } catch (RankwireException e) {
                    defer(e);
                }
            }
        } finally {
            closeDoorway();
            if (joinedLate()) home.close(new byte[0]);
        }
        RankwireException failure = deferred;
        if (failure != null) throw failure;
    }

    /**
     * Does what the end of a process would, for a rank whose JVM goes on: nothing more is sent, and no peer reaches its
     * memory.
     */
    public void abandon() {
        if (closed.getAndSet(true)) return;
        for (Cohort cohort : cohorts) cohort.abandon();
        closeDoorway();
    }

    private synchronized void closeDoorway() {
        if (doorway != null) doorway.close();
    }

    public boolean isClosed() {
        return closed.get();
    }

    @Override
    public String toString() {
        return "Job[rank " + world.rank() + " of " + world.size() + " on " + hostName() + "]";
    }
}
