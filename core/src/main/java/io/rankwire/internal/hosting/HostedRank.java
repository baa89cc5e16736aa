package io.rankwire.internal.hosting;

import io.rankwire.Job;
import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.status.Census;
import io.rankwire.internal.status.RankThreads;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * One of several ranks in a JVM, with what a process would have of its own: classes and their static fields, variables,
 * standard streams, shutdown hooks and an exit. Thread-safe.
 *
 * <p>A thread belongs to the rank that started it. One of the JDK's own, as in the common pool, belongs to the rank whose
 * code it is running.
 */
public abstract class HostedRank {
    private static final InheritableThreadLocal<HostedRank> OWNER = new InheritableThreadLocal<>();
    private static volatile boolean any;

    final Map<String, String> environment;
    final RankStream out;
    final RankStream err;
    volatile InputStream in;
    volatile Thread.@Nullable UncaughtExceptionHandler defaultHandler;

    private final List<Thread> hooks = new ArrayList<>();
    private final CountDownLatch hooksOver = new CountDownLatch(1);
    private @Nullable BufferedReader lines;

    protected HostedRank(Map<String, String> environment, InputStream in, OutputStream out, OutputStream err) {
        this.environment = environment;
        this.in = in;
        this.out = new RankStream(new PrintStream(out, false, System.out.charset()));
        this.err = new RankStream(new PrintStream(err, false, System.err.charset()));
    }

    /** Makes {@link System}'s streams those of whichever rank uses them. Call it once, before any rank starts. */
    public static void divideJvm() {
        any = true;
        System.setIn(new DividedInput());
        System.setOut(new DividedOutput(System.out, false));
        System.setErr(new DividedOutput(System.err, true));
    }

    /** The calling thread's rank, or null if it has none. */
    public static @Nullable HostedRank current() {
        if (!any) return null;
        HostedRank owner = OWNER.get();
        return owner != null ? owner : RankLoader.rankOf(RankLoader.onStack());
    }

    /** The calling thread's rank, or null in a JVM that is one rank. */
    public static @Nullable HostedRank joining() {
        HostedRank rank = current();
        if (rank != null || !any) return rank;
        throw new IllegalStateException("join: ranks share this JVM, so call it from a thread that the rank started");
    }

    /** The settings of the calling thread's rank, or else of the process. */
    public static Settings settings() {
        HostedRank rank = current();
        return rank == null ? Settings.ofProcess() : Settings.ofProcess(rank.environment);
    }

    /** The rank's job, which is the same object until it is closed. */
    public abstract Job join(Settings settings);

    /** What {@link System#exit} does for this rank. It never returns. */
    protected abstract void exit(int status);

    /** What {@link Runtime#halt} does for this rank. It never returns. */
    protected void halt(int status) {
        dropShutdownHooks();
        exit(status);
    }

    /** For {@link IO#readln}, which keeps the input that it has first read from. */
    final synchronized BufferedReader lines() {
        if (lines == null) {
            Charset charset = Charset.forName(System.getProperty("stdin.encoding", "UTF-8"), StandardCharsets.UTF_8);
            lines = new BufferedReader(new InputStreamReader(in, charset));
        }
        return lines;
    }

    /** What {@link System#nanoTime} is for this rank, if its {@link ClassPath} has a clock of its own. */
    protected long nanoTime() {
        return System.nanoTime();
    }

    /** Makes the calling thread this rank's first, and returns the loader of the rank's classes. */
    protected final ClassLoader adoptThread(ClassPath classes) {
        OWNER.set(this);
        var loader = new RankLoader(classes, this);
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }

    /** Makes a thread of the library's this rank's. */
    final void adoptThread() {
        OWNER.set(this);
    }

    /** The JVM has it too, so that it runs if a signal ends all ranks at once. */
    final void addShutdownHook(Thread hook) {
        Runtime.getRuntime().addShutdownHook(hook);
        synchronized (hooks) {
            hooks.add(hook);
        }
    }

    /**
     * Runs the hooks that the program has not removed, side by side, and waits for them. Returns false if the JVM is exiting,
     * and runs them itself.
     */
    final boolean runShutdownHooks() {
        List<Thread> started = new ArrayList<>();
        try {
            List<Thread> own = takeShutdownHooks();
            // They are the JVM's no longer, but a signal must still give them their time.
            if (!own.isEmpty())
                Runtime.getRuntime().addShutdownHook(new Thread(() -> await(hooksOver), "rankwire-hooks"));
            for (Thread hook : own) {
                if (!Runtime.getRuntime().removeShutdownHook(hook)) continue;
                hook.start();
                started.add(hook);
            }
            return true;
        } catch (IllegalStateException exiting) {
            return false;
        } finally {
            for (Thread hook : started) awaitEnd(hook);
            hooksOver.countDown();
        }
    }

    /** Nor does the JVM wait any longer for those that have started. */
    final void dropShutdownHooks() {
        hooksOver.countDown();
        try {
            for (Thread hook : takeShutdownHooks()) Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // They have started.
        }
    }

    private List<Thread> takeShutdownHooks() {
        synchronized (hooks) {
            List<Thread> own = List.copyOf(hooks);
            hooks.clear();
            return own;
        }
    }

    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Another thread that would keep this rank's process alive, or null. One that a virtual thread or the common pool has
     * started is in no rank's group, but has the rank's class loader.
     *
     * @param strays whether to count threads that show no rank at all, such as those that the JDK's other threads start
     */
    protected final @Nullable Thread livingThread(ThreadGroup own, boolean strays) {
        for (Thread thread : Census.platformThreads()) {
            if (thread.isDaemon()
                    || thread.equals(Thread.currentThread())
                    || thread.getName().startsWith("rankwire-")) continue;
            HostedRank byLoader = RankLoader.rankOf(thread.getContextClassLoader());
            ThreadGroup group = thread.getThreadGroup();
            if (own.parentOf(group) || equals(byLoader)) return thread;
            if (strays && group != null && byLoader == null && RankThreads.of(thread) == null) return thread;
        }
        return null;
    }

    protected static void awaitEnd(Thread thread) {
        while (thread.isAlive()) {
            Thread.interrupted(); // An interrupt does not cut a JVM's exit short either.
            Daemons.join(thread, 0);
        }
    }
}
