package io.rankwire.simulator.internal.job;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.hosting.ClassPath;
import io.rankwire.internal.hosting.HostedRank;
import io.rankwire.internal.job.Simulation;
import io.rankwire.internal.job.ThreadLookout;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.status.Monitor;
import io.rankwire.internal.topology.Topology;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.FabricSpec;
import io.rankwire.simulator.internal.sim.Sharp;
import io.rankwire.simulator.internal.sim.SimProvider;
import io.rankwire.simulator.internal.sim.Subnet;
import io.rankwire.spi.TransportProvider;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The main class of the one process of a job under {@code jrun --transports sim}. */
public final class SimulatedJob {
    private static final int OWN_ARGUMENTS = 6;

    final VirtualTime time;
    final SimProvider transport;
    private final Fabric fabric;
    private final Topology topology;
    private final Subnet subnet;
    private final Sharp sharp;
    private final int[] hosts;
    private final int ranksPerHost;
    private final ThreadGroup threads = new ThreadGroup("ranks");
    private final AtomicInteger running;

    /** Under the subnet's monitor. */
    private @Nullable Ending ending;

    /** {@code victim} says that the rank failed because another had gone, whose own failure may yet be reported. */
    private record Ending(int status, String what, @Nullable Throwable cause, boolean victim) {}

    private SimulatedJob(String description, int ranks, int ranksPerHost, boolean random) {
        this.ranksPerHost = ranksPerHost;
        fabric = new Fabric(FabricSpec.parse(description, Math.ceilDiv(ranks, ranksPerHost)));
        topology = fabric.topology();
        hosts = fabric.place(ranks, ranksPerHost, random);
        subnet = new Subnet(fabric);
        sharp = new Sharp(subnet, hosts);
        transport = new SimProvider(subnet, hosts);
        time = new VirtualTime(subnet, threads, ranks);
        running = new AtomicInteger(ranks);
    }

    /** Takes the fabric, the ranks, the ranks per host, whether to place at random and to tag output, and the program. */
    public static void main(String[] args) throws IOException, InterruptedException {
        var job = new SimulatedJob(
                args[0], Integer.parseInt(args[1]), Integer.parseInt(args[2]), Boolean.parseBoolean(args[3]));
        PrintStream report = System.err;
        var out = new RankLines(System.out, Boolean.parseBoolean(args[4]));
        var err = new RankLines(System.err, Boolean.parseBoolean(args[4]));

        Ending failure = job.run(args[5], Arrays.copyOfRange(args, OWN_ARGUMENTS, args.length), out, err);
        out.finish();
        err.finish();
        if (failure != null) {
            report.println("jrun: simulated " + failure.what);
            if (failure.cause != null) failure.cause.printStackTrace(report);
        }
        report.print(job.report());
        System.exit(failure == null ? 0 : failure.status);
    }

    Simulation surroundings(TransportProvider provider, Runnable wake) {
        return new Simulation(
                provider, time, topology, fabric.spec.speed, fabric.spec.sharp ? sharp.access(wake) : null);
    }

    /** Each rank has a core of its own. */
    Settings adapt(Settings settings) {
        return settings.with(JobSettings.HOST_CORES, Integer.toString(ranksPerHost))
                .with(TransportSettings.TRANSPORTS, transport.name());
    }

    void fail(int status, String what, @Nullable Throwable cause, boolean victim) {
        synchronized (subnet) {
            if (ending == null || (ending.victim && !victim)) ending = new Ending(status, what, cause, victim);
        }
    }

    void onEnded() {
        running.decrementAndGet();
    }

    private @Nullable Ending run(String mainClass, String[] arguments, RankLines out, RankLines err)
            throws IOException, InterruptedException {
        var classes = new ClassPath(true);
        InputStream input = System.in;
        HostedRank.divideJvm();
        List<ThreadBootstrap> bootstraps = ThreadBootstrap.group(
                hosts.length,
                (status, reason) ->
                        fail(status, Thread.currentThread().getName() + " aborted the job: " + reason, null, false));
        watchForDeadlock(bootstraps);
        for (ThreadBootstrap bootstrap : bootstraps) {
            int number = bootstrap.rank();
            var rank = new SimulatedRank(
                    this,
                    bootstrap.onSimulatedHost(Fabric.hostName(hosts[number])),
                    number == 0 ? input : InputStream.nullInputStream(),
                    out.of(number),
                    err.of(number));
            String name = "rank-" + rank.rank;
            time.start(
                    Thread.ofPlatform().group(new ThreadGroup(threads, name)).name(name),
                    () -> rank.run(classes, mainClass, arguments));
        }
        time.drive(() -> running.get() == 0 || (ending != null && !ending.victim));
        synchronized (subnet) {
            return ending;
        }
    }

    private void watchForDeadlock(List<ThreadBootstrap> bootstraps) {
        // Under this name it does not count as a thread of the program's, which could still send.
        Thread.currentThread().setName("rankwire-clock");
        var lookout = new ThreadLookout(
                bootstraps, Settings.ofProcess(), report -> fail(Monitor.DEADLOCKED, report.strip(), null, false));
        Daemons.start("rankwire-lookout", () -> {
            while (Daemons.sleep(ThreadLookout.TICK_MS)) lookout.tick();
        });
    }

    private String report() {
        synchronized (subnet) {
            double nanos = fabric.clock.nowNs();
            return String.format(
                    Locale.ROOT,
                    "simulated %d ranks on %s\nvirtual time: %.3f us\n%s%s",
                    hosts.length,
                    fabric.spec.text,
                    nanos / 1000,
                    fabric.spec.sharp ? "reductions in the switches: " + sharp.finished() + "\n" : "",
                    fabric.busiestLinks(nanos));
        }
    }
}
