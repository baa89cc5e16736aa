package io.rankwire.simulator.internal.job;

import io.rankwire.RankFailedException;
import io.rankwire.internal.control.RankMain;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.hosting.ClassPath;
import io.rankwire.internal.hosting.HostedRank;
import io.rankwire.internal.job.RankJob;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One rank of a simulated job: what a process would be in a real one. */
final class SimulatedRank extends HostedRank implements TransportProvider {

    /** A loop that only watches the clock would never see it move, so after this many looks it does. */
    private static final int STILL_LOOKS = 1000;

    final int rank;
    private final SimulatedJob owner;
    private final ThreadBootstrap bootstrap;
    private final AtomicBoolean holding = new AtomicBoolean(true);
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile @Nullable RankJob job;
    private volatile Runnable wake = () -> {};

    /** Races between a rank's threads only move the pause. */
    private long lastLookNs;

    private int looks;

    SimulatedRank(SimulatedJob owner, ThreadBootstrap bootstrap, InputStream in, OutputStream out, OutputStream err) {
        super(environmentOf(bootstrap), in, out, err);
        this.owner = owner;
        this.bootstrap = bootstrap;
        rank = bootstrap.rank();
    }

    private static Map<String, String> environmentOf(ThreadBootstrap bootstrap) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put(JobSettings.RANK.variable(), Integer.toString(bootstrap.rank()));
        environment.put(JobSettings.SIZE.variable(), Integer.toString(bootstrap.size()));
        return Collections.unmodifiableMap(environment);
    }

    void run(ClassPath classes, String mainClass, String[] arguments) {
        try {
            ClassLoader loader = adoptThread(classes);
            RankMain.callMain(Class.forName(mainClass.replace('/', '.'), false, loader), arguments.clone());
            ThreadGroup own = Thread.currentThread().getThreadGroup();
            for (Thread living = livingThread(own, false); living != null; living = livingThread(own, false))
                awaitEnd(living);
        } catch (InvocationTargetException e) {
            fail(1, "threw", e.getCause());
        } catch (ReflectiveOperationException e) {
            fail(2, "could not find the main class or its main method", e);
        } catch (RuntimeException | Error e) {
            fail(1, "threw", e);
        } finally {
            end();
        }
    }

    @Override
    public synchronized RankJob join(Settings settings) {
        RankJob joined = job;
        if (joined != null && joined.isClosed())
            throw new IllegalStateException("join: a simulated rank can join only once");
        try {
            if (joined == null)
                job = joined = owner.surroundings(this, () -> wake.run()).join(bootstrap, owner.adapt(settings));
            return joined;
        } finally {
            letTimeStart();
        }
    }

    @Override
    protected long nanoTime() {
        long nowNs = owner.time.nanoTime();
        looks = nowNs == lastLookNs ? looks + 1 : 0;
        lastLookNs = nowNs;
        if (looks >= STILL_LOOKS) {
            if (job == null) return nowNs + looks; // Time starts only once all ranks have joined.
            owner.time.park(1_000_000);
        }
        return nowNs;
    }

    /** Status 0 ends this rank alone, and any other the job. */
    @Override
    protected void exit(int status) {
        if (status != 0) fail(status, "exited with status " + status, null);
        end();
        while (true) owner.time.park(Long.MAX_VALUE);
    }

    private void fail(int status, String what, @Nullable Throwable cause) {
        owner.fail(
                status,
                "rank " + rank + " on " + bootstrap.hostName() + " " + what,
                cause,
                bootstrap.blamed() >= 0 || cause instanceof RankFailedException);
    }

    private void end() {
        if (ended.getAndSet(true)) return;
        letTimeStart();
        try {
            RankJob joined = job;
            if (joined == null) bootstrap.die("it ended without joining");
            else joined.close();
        } finally {
            owner.onEnded();
        }
    }

    private void letTimeStart() {
        if (holding.getAndSet(false)) owner.time.release();
    }

    @Override
    public String name() {
        return owner.transport.name();
    }

    @Override
    public int preference() {
        return owner.transport.preference();
    }

    @Override
    public boolean confidential() {
        return true;
    }

    @Override
    public List<String> describe(Map<String, String> settings) {
        return owner.transport.describe(settings);
    }

    /** The switches wake the engine as a transport does. */
    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        wake = context::wake;
        return owner.transport.open(context);
    }
}
