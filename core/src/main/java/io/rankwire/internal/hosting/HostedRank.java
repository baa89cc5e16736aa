package io.rankwire.internal.hosting;

import io.rankwire.Job;
import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.settings.Settings;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    private final List<Thread> hooks = new ArrayList<>();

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
        return owner != null ? owner : RankLoader.rankOnStack();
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

    /** Runs the hooks that the program has not removed, side by side, and waits for them. */
    protected final void runShutdownHooks() {
        List<Thread> own;
        synchronized (hooks) {
            own = List.copyOf(hooks);
        }
        List<Thread> started = new ArrayList<>();
        for (Thread hook : own) {
            if (!Runtime.getRuntime().removeShutdownHook(hook)) continue;
            hook.start();
            started.add(hook);
        }
        for (Thread hook : started) awaitEnd(hook);
    }

    /** Another thread of this group that would keep a JVM alive, or null. */
    protected static @Nullable Thread livingThread(ThreadGroup group) {
        for (int room = 2 * group.activeCount() + 2; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = group.enumerate(threads);
            for (int i = 0; i < count; i++) {
                if (!threads[i].isDaemon() && !Objects.equals(threads[i], Thread.currentThread())) return threads[i];
            }
            if (count < room) return null;
        }
    }

    protected static void awaitEnd(Thread thread) {
        while (thread.isAlive()) {
            Thread.interrupted(); // An interrupt does not cut a JVM's exit short either.
            Daemons.join(thread, 0);
        }
    }
}
