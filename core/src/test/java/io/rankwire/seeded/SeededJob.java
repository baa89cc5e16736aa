package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.RankFailedException;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.JobEvents;
import io.rankwire.internal.control.ThreadBootstrap;
import io.rankwire.internal.job.HostedJob;
import io.rankwire.internal.job.RankJob;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One run of the real library on a {@link SeededClock} and a {@link SeededNetwork}, with the faults of its seed. */
final class SeededJob {
    private final long seed;
    private final boolean brief;
    private final SplittableRandom random;
    private final int size;
    private final BitSet dead = new BitSet();
    private final BitSet ended = new BitSet();
    private final SeededClock clock;
    private final SeededNetwork network;
    private final JobEvents[] listeners;
    private final Script[] scripts;
    private final List<Throwable> failures = new ArrayList<>();
    /** Whether the ranks of each host share memory. There may still be several hosts. */
    private final boolean commonMemory;

    private final int ranksPerHost;
    private final int kills;
    private final Fault fault;

    /** What is thrown inside the library, and on which rank. */
    private final Error injected = new StackOverflowError("injected");

    private int victim = -1;
    private final List<Throwable> reported = new ArrayList<>();

    /** After a partition, the side that must go on. */
    private final BitSet majority = new BitSet();

    private boolean cleaningUp;

    /** Ranks that the others left out after a cut. */
    private final BitSet excluded = new BitSet();

    enum Fault {
        NONE,
        KILLS,
        CUT,
        PARTITION,
        ERROR
    }

    SeededJob(long seed) {
        this(seed, false);
    }

    private SeededJob(long seed, boolean brief) {
        this.seed = seed;
        this.brief = brief;
        random = new SplittableRandom(seed);
        size = random.nextInt(2, 9);
        commonMemory = !brief && random.nextBoolean();
        ranksPerHost = !commonMemory ? random.nextInt(1, 4) : random.nextBoolean() ? size : random.nextInt(2, 5);
        fault = brief ? Fault.PARTITION : drawFault();
        kills = Math.min(size - 1, random.nextInt(1, 4));
        clock = new SeededClock(random.split(), rank -> dead.get(rank) && !cleaningUp);
        network = new SeededNetwork(clock, random.split(), size, ranksPerHost, commonMemory);
        listeners = new JobEvents[size];
        scripts = new Script[size];
    }

    /** A job that is one agreement, in which a partition strikes. Ranks that have decided close at once. */
    static SeededJob partedAsItEnds(long seed) {
        return new SeededJob(seed, true);
    }

    private Fault drawFault() {
        return switch (random.nextInt(10)) {
            case 0 -> Fault.NONE;
            case 1 -> commonMemory && ranksPerHost >= size ? Fault.NONE : Fault.CUT;
            case 2, 3 -> commonMemory ? Fault.ERROR : Fault.PARTITION;
            case 4 -> Fault.ERROR;
            default -> Fault.KILLS;
        };
    }

    /** Throws if anything went wrong, and otherwise returns a digest of all traffic. */
    long run() throws Exception {
        List<RankJob> jobs = join();
        for (int rank = 0; rank < size; rank++) {
            int self = rank;
            scripts[rank] = new Script(seed, fault != Fault.NONE);
            clock.spawn("rank-" + rank, rank, () -> runRank(self, jobs.get(self)));
        }
        planFaults();
        boolean finished = clock.run();
        if (!failures.isEmpty()) throw new AssertionError(failures.toString(), failures.getFirst());
        if (!finished) throw new AssertionError("the job hangs, with " + dead + " dead:" + whereabouts());
        network.close();
        if (fault == Fault.PARTITION)
            assertThat(excluded.intersects(majority))
                    .as("the majority was stopped")
                    .isFalse();
        else assertThat(excluded.cardinality()).as("ranks left out").isLessThanOrEqualTo(fault == Fault.CUT ? 1 : 0);
        if (victim >= 0) assertThat(reported).as("the first cause").containsOnly(injected);
        else assertThat(reported).as("ranks that said they were left out").hasSize(excluded.cardinality());
        assertThat(IntStream.range(0, size)
                        .filter(rank -> !dead.get(rank) && !excluded.get(rank) && rank != victim)
                        .mapToObj(rank -> scripts[rank].history)
                        .distinct())
                .as("the survivors' histories")
                .hasSize(1);
        return network.digest;
    }

    /** What its seed planned, if that came to pass and cost a rank. */
    Fault fault() {
        return !dead.isEmpty() || !excluded.isEmpty() || victim >= 0 ? fault : Fault.NONE;
    }

    int deaths() {
        return dead.cardinality();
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

    /** Shared memory cannot be cut. */
    private int onAnotherHost(int rank) {
        return rank < ranksPerHost ? size - 1 : 0;
    }

    /** A fault strikes at a frame, so also in the middle of a broadcast or a recovery, and the next one soon after. */
    private void planFaults() {
        int[] left = {fault == Fault.KILLS ? kills : 1, random.nextInt(1, brief ? 4 * size : 30 * size * size)};
        IntConsumer strike = sender -> {
            if (sender == victim) failures.add(new AssertionError("rank " + sender + " went on after an error"));
            if (left[0] == 0 || dead.get(sender) || --left[1] > 0) return;
            left[0]--;
            left[1] = random.nextInt(1, 4 << random.nextInt(6));
            int other = (sender + random.nextInt(1, size)) % size;
            switch (fault) {
                case KILLS -> kill(random.nextInt(3) == 0 ? dead.nextClearBit(0) : sender);
                case CUT -> network.cut(sender, commonMemory ? onAnotherHost(sender) : other);
                case PARTITION -> partition(sender, other);
                case ERROR -> {
                    victim = sender;
                    throw injected;
                }
                case NONE -> {}
            }
        };
        network.beforeSend = strike;
        if (fault == Fault.ERROR) network.beforeDelivery = strike;
    }

    private void partition(int one, int other) {
        var side = new BitSet();
        for (int rank = 0; rank < size; rank++) side.set(rank, rank == one || (rank != other && random.nextBoolean()));
        network.partition(side);
        majority.or(side);
        int twice = 2 * side.cardinality();
        if (twice < size || (twice == size && !side.get(0))) majority.flip(0, size);
    }

    private void kill(int rank) {
        if (ended.get(rank)) return;
        dead.set(rank);
        network.kill(rank);
        announce(rank, events -> events.died(rank, "killed"));
    }

    private void announce(int rank, Consumer<JobEvents> news) {
        ended.set(rank);
        for (int other = 0; other < size; other++) {
            int hearer = other;
            clock.after(clock.delayNs(), () -> {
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

    private void runRank(int rank, RankJob job) {
        try (job) {
            if (brief) scripts[rank].shrinkOnce(job.world());
            else scripts[rank].run(job.world());
        } catch (RankFailedException e) {
            if (dead.get(rank)) return; // It runs only to end its thread, and may read that it was left out.
            if (e.getMessage().contains("go on without it")) excluded.set(rank);
            else failures.add(e);
        } catch (RuntimeException | Error e) {
            boolean expected = rank == victim && (injected.equals(e) || injected.equals(e.getCause()));
            if (!dead.get(rank) && !expected) failures.add(e);
        }
    }

    private String whereabouts() {
        return IntStream.range(0, size)
                .filter(rank -> !ended.get(rank))
                .mapToObj(rank -> "\nrank " + rank + ": "
                        + listeners[rank].status(_ -> false).waits())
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
            if (!ended.get(rank())) announce(rank(), events -> events.died(rank(), "failed"));
        }

        @Override
        public void abort(int status, String reason) {
            throw new AssertionError(reason);
        }

        @Override
        public void close(byte[] note) {
            if (!ended.get(rank())) announce(rank(), events -> events.closed(rank(), note));
        }
    }
}
