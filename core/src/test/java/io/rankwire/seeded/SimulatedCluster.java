package io.rankwire.seeded;

import io.rankwire.Communicator;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.SimulatedHosts;
import io.rankwire.internal.job.HostedJob;
import io.rankwire.internal.job.RankJob;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** The real library on thousands of ranks in one JVM, in virtual time, with every frame counted. */
final class SimulatedCluster {
    private static final long TICK_NS = 50_000_000;

    private final int size;
    private final SeededClock clock = new SeededClock(new SplittableRandom(1), _ -> false).withoutPauses();
    private final SimulatedHosts hosts;
    private final MeteredNetwork network;
    private final RankJob[] jobs;
    private final List<Throwable> failures = new ArrayList<>();

    SimulatedCluster(int size, int ranksPerHost, SimulatedHosts.Meter meter) throws IOException {
        this.size = size;
        hosts = new SimulatedHosts(size, ranksPerHost, clock::nanoTime, meter);
        network = new MeteredNetwork(size, ranksPerHost, meter);
        jobs = new RankJob[size];
    }

    void join() throws Exception {
        List<Bootstrap> ranks = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) ranks.add(hosts.rank(rank));
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<RankJob>> joined = new ArrayList<>();
            for (Bootstrap rank : ranks)
                joined.add(threads.submit(() -> HostedJob.join(rank, Settings.defaults(), network.providers(), clock)));
            for (int rank = 0; rank < size; rank++)
                jobs[rank] = joined.get(rank).get();
        }
    }

    /** Runs a program on each rank, and then closes that rank's job. */
    void run(Consumer<Communicator> program) throws InterruptedException, IOException {
        for (int rank = 0; rank < size; rank++) {
            int self = rank;
            clock.spawn("rank-" + rank, rank, () -> runRank(self, program));
        }
        tick();
        boolean finished = clock.run();
        hosts.close();
        if (!failures.isEmpty()) throw new AssertionError(failures.size() + " ranks failed", failures.getFirst());
        if (!finished) throw new AssertionError("the job hangs");
        network.close();
    }

    /** The frames that a rank has sent on its lanes. */
    int framesSent(int rank) {
        return network.sent[rank];
    }

    long nanoTime() {
        return clock.nanoTime();
    }

    /** For a rank that computes. */
    void sleepUntil(int rank, long timeNs) {
        hosts.pause(rank);
        while (clock.nanoTime() < timeNs) clock.park(timeNs - clock.nanoTime());
        hosts.resume(rank);
    }

    /** Nothing more is heard from the rank. Its program must return. */
    void kill(int rank) {
        network.kill(rank);
        hosts.kill(rank);
    }

    private void runRank(int rank, Consumer<Communicator> program) {
        try (RankJob job = jobs[rank]) {
            jobs[rank] = null;
            program.accept(job.world());
        } catch (RuntimeException | Error e) {
            failures.add(e);
        }
    }

    private void tick() {
        hosts.tick();
        clock.after(TICK_NS, this::tick);
    }
}
