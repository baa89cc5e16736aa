package io.rankwire.internal.job;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.status.Monitor;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches a job of threads for deadlocks and long stalls, on the thread that waits for it. */
public final class ThreadLookout implements Monitor.Owner {
    public static final long TICK_MS = 200;

    private final List<ThreadBootstrap> ranks;
    private final Consumer<String> onDeadlock;
    private final boolean strict;
    private final Monitor monitor;
    private final Queue<Runnable> news = new ConcurrentLinkedQueue<>();

    /** Call it before the ranks start. */
    public ThreadLookout(List<ThreadBootstrap> ranks, Settings settings, Consumer<String> onDeadlock) {
        this.ranks = ranks;
        this.onDeadlock = onDeadlock;
        strict = settings.get(JobSettings.STRICT);
        this.monitor = new Monitor(ranks.size(), settings.get(JobSettings.STALL_WARNING), this, System.nanoTime());
        for (ThreadBootstrap rank : ranks) {
            rank.onStall(awaited -> news.add(() -> monitor.stalled(rank.rank(), awaited)));
        }
    }

    /** Watches a job of one that no launcher started, on a thread that starts at its first stall. */
    static void watchAlone(ThreadBootstrap rank, Settings settings) {
        rank.onStall(awaited -> {
            var lookout = new ThreadLookout(List.of(rank), settings, report -> {
                System.err.print("rankwire: " + report);
                Runtime.getRuntime().halt(Monitor.DEADLOCKED);
            });
            lookout.monitor.stalled(0, awaited);
            Daemons.start("rankwire-lookout", () -> {
                while (!rank.hasEnded() && Daemons.sleep(TICK_MS)) lookout.tick();
            });
        });
    }

    /** Call it every {@link #TICK_MS}. */
    public void tick() {
        for (Runnable item = news.poll(); item != null; item = news.poll()) item.run();
        monitor.tick(System.nanoTime());
    }

    /** Where the ranks are. */
    String report() {
        var text = new StringBuilder();
        monitor.report(text::append);
        monitor.tick(System.nanoTime());
        return text.toString();
    }

    @Override
    public void ask(int round, BitSet asked) {
        asked.stream()
                .forEach(rank -> monitor.answer(round, rank, ranks.get(rank).status()));
    }

    @Override
    public void breakCycle(BitSet chosen) {
        chosen.stream().forEach(rank -> ranks.get(rank).breakCycle());
    }

    @Override
    public @Nullable String absence(int rank) {
        return ranks.get(rank).hasEnded() ? "has ended" : null;
    }

    @Override
    public String hostOf(int rank) {
        return "";
    }

    @Override
    public void warn(String report) {
        // A test runner always has threads that might still send.
        if (strict && report.startsWith(Monitor.PROBABLE))
            deadlocked(report.replace(Monitor.GOES_ON, "With RANKWIRE_STRICT, each send waits for its receive.\n"));
        else System.getLogger("io.rankwire").log(System.Logger.Level.WARNING, report);
    }

    @Override
    public void deadlocked(String report) {
        onDeadlock.accept(report);
    }
}
