package io.rankwire.internal.job;

import static java.util.Objects.requireNonNull;

import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.RankwireException;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.transport.threads.ThreadFabric;
import io.rankwire.spi.TransportProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job whose ranks are threads of this JVM. */
public final class ThreadJob {
    /** How long ranks have to end once the job has failed. One that ignores its interrupt is then left behind. */
    private static final long GRACE_SECONDS = 5;

    private final Settings settings;
    private final Rankwire.Body body;
    private final List<TransportProvider> providers;
    private final List<ThreadBootstrap> bootstraps;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    /** Null unless a test runs it. */
    private final @Nullable TestRun test;

    /** The ranks that run and have joined, or will with the first. */
    private final AtomicInteger members;

    private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
    private final AtomicInteger running;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final CountDownLatch endedOrFailed = new CountDownLatch(1);
    private Runnable afterLastRank = () -> {};

    /**
     * What a job does for a test. Its threads get their job from {@link Rankwire#join()}, and can be {@link #kill}ed.
     *
     * @param replace whether a new thread takes the place of each that is killed
     */
    private record TestRun(boolean replace) {}

    /** Unwinds the thread of a rank that was killed. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1;

        Killed() {
            super("the test has killed this rank");
        }
    }

    private ThreadJob(
            int ranks,
            Settings settings,
            List<TransportProvider> providers,
            @Nullable TestRun test,
            Rankwire.Body body) {
        this.test = test;
        members = new AtomicInteger(ranks);
        settings.validate();
        this.settings = settings;
        this.body = Arguments.required(body, "body");
        this.providers = new ArrayList<>(providers);
        this.bootstraps = new CopyOnWriteArrayList<>(ThreadBootstrap.group(
                ranks,
                (status, reason) -> fail(new RankwireException(
                        Thread.currentThread().getName() + " aborted the job with status " + status + ": " + reason))));
        this.running = new AtomicInteger(ranks);
    }

    public static void run(int ranks, Settings settings, Rankwire.Body body) {
        run(ranks, settings, (TestRun) null, body);
    }

    /** Ends the calling rank of a test's job as if its process had been killed. It never returns. */
    public static void kill(Job job) {
        var rank = (RankJob) job;
        if (!rank.equals(RankJob.ofThread()))
            throw new IllegalStateException("only a rank of a @RankTest can be killed, and only by itself");
        rank.killed = true;
        rank.abandon();
        rank.home.hangUp();
        throw new Killed();
    }

    /** Runs a job for a test, with {@code values} over the process's settings. */
    public static void runTest(int ranks, Map<String, String> values, boolean replace, Rankwire.Body body) {
        run(ranks, Settings.ofProcess().withAll(values), new TestRun(replace), body);
    }

    private static void run(int ranks, Settings settings, @Nullable TestRun test, Rankwire.Body body) {
        var job = new ThreadJob(ranks, settings.with(TransportSettings.TRANSPORTS, "all"), List.of(), test, body);
        var fabric = new ThreadFabric(ranks);
        job.providers.add(fabric);
        job.afterLastRank = fabric::close;
        job.runToEnd();
    }

    /** Runs the ranks over other transports, which is how those are tested. */
    public static void run(int ranks, Settings settings, List<TransportProvider> providers, Rankwire.Body body) {
        new ThreadJob(ranks, settings, providers, null, body).runToEnd();
    }

    private void runToEnd() {
        var lookout = new ThreadLookout(bootstraps, settings, report -> fail(new RankwireException(report)));
        List<Thread> first = bootstraps.stream()
                .map(bootstrap -> threadFor(bootstrap, false))
                .toList();
        boolean interrupted = false;
        try {
            for (Thread thread : first) thread.start();
            while (!endedOrFailed.await(ThreadLookout.TICK_MS, TimeUnit.MILLISECONDS)) lookout.tick();
        } catch (InterruptedException e) {
            interrupted = true;
            fail(new WaitInterruptedException(
                    "run: interrupted, and so were its ranks. They were here:\n" + lookout.report()));
        } catch (OutOfMemoryError noMoreThreads) {
            fail(noMoreThreads);
        }
        if (firstFailure.get() == null) return;
        interrupted |= stopRanks();
        Throwable failure = requireNonNull(firstFailure.get());
        if (interrupted) Thread.currentThread().interrupt();
        if (failure instanceof Error error) throw error;
        throw (RuntimeException) failure;
    }

    /** Returns whether this thread was interrupted meanwhile. */
    private boolean stopRanks() {
        for (Thread thread : threads) thread.interrupt();
        try {
            if (!ended.await(GRACE_SECONDS, TimeUnit.SECONDS)) {
                System.getLogger("io.rankwire")
                        .log(System.Logger.Level.WARNING, running + " ranks ignored their interrupt, and still run");
            }
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }

    private Thread threadFor(ThreadBootstrap bootstrap, boolean late) {
        bootstrap.onFailure(cause -> fail(attributed(cause, bootstrap.rank())));
        Thread thread =
                Thread.ofPlatform().name("rank-" + bootstrap.rank()).daemon().unstarted(() -> runRank(bootstrap, late));
        threads.add(thread);
        return thread;
    }

    private void runRank(ThreadBootstrap bootstrap, boolean late) {
        RankJob job = null;
        try {
            job = new RankJob(bootstrap, settings, providers, true, null);
            if (late) members.incrementAndGet();
            if (test != null) job.bindToThread();
            body.run(job.world());
        } catch (Throwable thrown) {
            // Before the close, which may fail other ranks in turn.
            if (job == null ? !(late && bootstrap.jobLobby().isClosed()) : !job.killed)
                failWith(thrown, bootstrap.rank());
        }
        try {
            if (job == null) bootstrap.die("it could not join");
            else job.close();
            if (job != null && job.killed && test != null && test.replace() && firstFailure.get() == null)
                replace(bootstrap);
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        } finally {
            if ((job != null || !late) && members.decrementAndGet() == 0 && test != null)
                bootstrap.jobLobby().closeIfDeserted("the job has ended");
            if (running.decrementAndGet() == 0) {
                afterLastRank.run();
                ended.countDown();
                endedOrFailed.countDown();
            }
        }
    }

    private void replace(ThreadBootstrap killed) {
        ThreadBootstrap next = killed.replacement();
        bootstraps.set(next.rank(), next);
        running.incrementAndGet();
        threadFor(next, true).start();
    }

    private void failWith(Throwable thrown, int rank) {
        Throwable failure = attributed(thrown, rank);
        fail(failure);
        if (firstFailure.get() instanceof RankwireException consequence
                && failedToClose(thrown)
                && firstFailure.compareAndSet(consequence, failure)) {
            failure.addSuppressed(consequence);
        }
    }

    /**
     * A program's exception closes windows on its way out, which the other ranks do not expect. Their failure may get
     * here before its cause.
     */
    private static boolean failedToClose(Throwable thrown) {
        return !(thrown instanceof RankwireException)
                && Stream.of(thrown.getSuppressed()).anyMatch(RankwireException.class::isInstance);
    }

    private static Throwable attributed(Throwable thrown, int rank) {
        if (thrown instanceof RuntimeException || thrown instanceof Error) return thrown;
        return new RankwireException("rank " + rank + " threw " + thrown, thrown);
    }

    private void fail(Throwable failure) {
        firstFailure.compareAndSet(null, failure);
        endedOrFailed.countDown();
    }
}
