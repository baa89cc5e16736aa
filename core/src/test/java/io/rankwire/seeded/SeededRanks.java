package io.rankwire.seeded;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.JobEvents;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.job.HostedJob;
import io.rankwire.internal.job.RankJob;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.status.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The real library on a {@link SeededClock} and a {@link SeededNetwork}, under a launcher that no partition reaches. */
final class SeededRanks {
    final BitSet dead = new BitSet();
    final List<Throwable> failures = new ArrayList<>();
    final SeededClock clock;
    final SeededNetwork network;

    /** What the ranks have given the launcher as the causes of their failures. */
    final List<Throwable> reported = new ArrayList<>();

    /** After a partition, the side that must go on. */
    final BitSet majority = new BitSet();

    /** How much longer than other news a closing note takes. */
    long noteLagNs;

    private final SplittableRandom random;
    private final int size;
    private final int ranksPerHost;
    private final BitSet ended = new BitSet();
    private final JobEvents[] listeners;
    private boolean cleaningUp;

    SeededRanks(SplittableRandom random, int size, int ranksPerHost, boolean commonMemory) {
        this.random = random;
        this.size = size;
        this.ranksPerHost = ranksPerHost;
        clock = new SeededClock(random.split(), rank -> dead.get(rank) && !cleaningUp);
        network = new SeededNetwork(clock, random.split(), size, ranksPerHost, commonMemory);
        listeners = new JobEvents[size];
    }

    /** Joins the ranks, and runs them to their ends. A rank's program puts what goes wrong into {@link #failures}. */
    void run(ObjIntConsumer<RankJob> program) throws Exception {
        List<RankJob> jobs = join();
        for (int rank = 0; rank < size; rank++) {
            int self = rank;
            clock.spawn("rank-" + rank, rank, () -> program.accept(jobs.get(self), self));
        }
        boolean finished = clock.run();
        if (!failures.isEmpty()) throw new AssertionError(failures.toString(), failures.getFirst());
        if (!finished) throw new AssertionError("the job hangs, with " + dead + " dead:" + whereabouts());
        network.close();
    }

    void sleep(long nanos) {
        for (long endNs = clock.nanoTime() + nanos; clock.nanoTime() < endNs; ) clock.park(endNs - clock.nanoTime());
    }

    Snapshot status(int rank) {
        return listeners[rank].status(_ -> false);
    }

    private List<RankJob> join() throws Exception {
        Settings settings = Settings.defaults()
                .with(TransportSettings.UNEXPECTED_LIMIT, Long.toString(1L << random.nextInt(10, 22)))
                .with(TransportSettings.EAGER_LIMIT, Long.toString(1L << random.nextInt(4, 17)));

        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<RankJob>> joined = new ArrayList<>();
            for (ThreadBootstrap real : ThreadBootstrap.group(size, (_, _) -> {})) {
                var launcher = new Launcher(real.onSimulatedHost("host" + real.rank() / ranksPerHost));
                joined.add(threads.submit(() -> HostedJob.join(launcher, settings, List.of(network), clock)));
            }
            List<RankJob> jobs = new ArrayList<>();
            for (Future<RankJob> job : joined) jobs.add(job.get());
            return jobs;
        }
    }

    void partition(int one, int other) {
        var side = new BitSet();
        for (int rank = 0; rank < size; rank++) side.set(rank, rank == one || (rank != other && random.nextBoolean()));
        network.partition(side);
        majority.or(side);
        int twice = 2 * side.cardinality();
        if (twice < size || (twice == size && !side.get(0))) majority.flip(0, size);
    }

    void kill(int rank) {
        if (ended.get(rank)) return;
        dead.set(rank);
        network.kill(rank);
        announce(rank, 0, events -> events.died(rank, "killed"));
    }

    /** A death that the launcher cannot tell from a partition, as when a connection from another machine is reset. */
    void killUnconfirmed(int rank) {
        dead.set(rank);
        network.kill(rank);
        announce(rank, 0, events -> events.unreachable(rank, "its connection was lost"));
    }

    private void announce(int rank, long lagNs, Consumer<JobEvents> news) {
        ended.set(rank);
        for (int other = 0; other < size; other++) {
            int hearer = other;
            clock.after(lagNs + clock.delayNs(), () -> {
                if (!ended.get(hearer)) news.accept(listeners[hearer]);
            });
        }
        if (ended.cardinality() == size) clock.after(0, this::releaseTheDead);
    }

    /** Their threads must end too. */
    private void releaseTheDead() {
        cleaningUp = true;
        dead.stream()
                .forEach(rank -> IntStream.range(0, size)
                        .filter(other -> other != rank)
                        .forEach(other -> listeners[rank].died(other, "the test is over")));
        clock.thaw();
    }

    private String whereabouts() {
        return IntStream.range(0, size)
                .filter(rank -> !ended.get(rank))
                .mapToObj(rank -> "\nrank " + rank + ": " + status(rank).waits())
                .collect(Collectors.joining());
    }

    /** Brings each rank the news of another's end in its own time. */
    private final class Launcher implements Bootstrap {
        private final ThreadBootstrap real;

        Launcher(ThreadBootstrap real) {
            this.real = real;
        }

        @Override
        public int rank() {
            return real.rank();
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public byte[] secret() {
            return real.secret();
        }

        @Override
        public String hostName() {
            return real.hostName();
        }

        @Override
        public boolean singleMachine() {
            return false;
        }

        @Override
        public List<byte[]> exchange(byte[] contribution) {
            return real.exchange(contribution);
        }

        @Override
        public void listen(JobEvents events) {
            listeners[rank()] = events;
        }

        @Override
        public void blame(int culprit) {}

        @Override
        public void tell(Frame.Kind kind, byte[] body) {}

        @Override
        public void fail(Throwable cause) {
            if (!dead.get(rank())) reported.add(cause);
            if (!ended.get(rank())) announce(rank(), 0, events -> events.died(rank(), "failed"));
        }

        @Override
        public void abort(int status, String reason) {
            throw new AssertionError(reason);
        }

        @Override
        public void close(byte[] note, byte[] decisions) {
            if (!ended.get(rank())) announce(rank(), noteLagNs, events -> events.closed(rank(), note, decisions));
        }
    }
}
