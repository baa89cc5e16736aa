package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Span;
import io.rankwire.WaitTimeoutException;
import io.rankwire.internal.control.Arrival;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Invitation;
import io.rankwire.internal.control.JobUnderWay;
import io.rankwire.internal.control.Lobby;
import io.rankwire.internal.control.LobbyLine;
import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.control.Venue;
import io.rankwire.internal.job.HostedJob;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * One run of a job that repairs and grows, on a {@link SeededClock}. Processes are killed at any frame, exchange or moment, also
 * while they wait to be taken in, and rails are reset for good or the job is partitioned.
 */
final class ElasticJob {
    private static final int STEPS = 4;

    enum Fault {
        KILLS,
        CUT,
        PARTITION
    }

    private final long seed;
    private final SplittableRandom random;
    private final int size;
    private final Fault fault;
    private final boolean commonMemory;
    private final Settings settings;
    private final SeededClock clock;
    private final byte[] secret = new byte[Secrets.BYTES];
    private final Map<ByteBuffer, SeededMeeting> meetings = new LinkedHashMap<>();
    private final Lobby lobby = new Lobby(Lobby.Keeper.PASSIVE);
    private final List<Throwable> failures = new ArrayList<>();

    /** By step: the processes that took it, as the first to record it saw them. */
    private final Map<Integer, List<Integer>> history = new HashMap<>();

    // By process.
    private final List<Integer> places = new ArrayList<>();
    private final Map<Integer, LobbyLine> lines = new HashMap<>();
    private final BitSet running = new BitSet();
    private final BitSet inside = new BitSet();
    private final BitSet dead = new BitSet();
    private final BitSet finished = new BitSet();
    private final BitSet side = new BitSet();

    private int strikes;
    private int untilStrike;
    private boolean partitioned;
    private boolean cleaningUp;
    int repairs;
    int growths;
    int leftOut;

    ElasticJob(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        size = random.nextInt(2, 6);
        fault = Fault.values()[Math.max(0, random.nextInt(-2, 3))];
        commonMemory = fault == Fault.KILLS && random.nextBoolean();
        strikes = fault == Fault.KILLS ? random.nextInt(1, size) : 1;
        untilStrike = random.nextInt(1, 20 * size * size);
        settings = Settings.defaults()
                .with(TransportSettings.UNEXPECTED_LIMIT, Long.toString(1L << random.nextInt(12, 22)))
                .with(TransportSettings.EAGER_LIMIT, Long.toString(1L << random.nextInt(8, 17)));
        clock = new SeededClock(random.split(), process -> dead.get(process) && !cleaningUp);
    }

    int deaths() {
        return dead.cardinality();
    }

    void run() throws InterruptedException {
        SeededMeeting first = open(secret, size, Long.MAX_VALUE / 2);
        for (int rank = 0; rank < size; rank++) start(rank, first);
        for (int newcomers = random.nextInt(3); newcomers > 0; newcomers--) start(Arrival.ANYWHERE, null);
        boolean ended = clock.run();
        if (!failures.isEmpty()) throw new AssertionError(failures.toString(), failures.getFirst());
        assertThat(ended)
                .as(
                        "all threads have ended; after a %s, %s run and %s are dead:%s",
                        fault, running, dead, ended ? "" : whereabouts())
                .isTrue();
        meetings.values().forEach(meeting -> meeting.network.close());
        if (fault == Fault.KILLS)
            assertThat(leftOut).as("ranks that were left out").isZero();
        if (fault == Fault.KILLS)
            assertThat(finished.isEmpty()).as("nobody has finished").isFalse();
        finished.stream()
                .forEach(process -> assertThat(history.get(STEPS - 1))
                        .as("the last step's ranks")
                        .contains(process));
    }

    private String whereabouts() {
        var text = new StringBuilder();
        for (SeededMeeting meeting : meetings.values())
            text.append("\na cohort:").append(meeting.whereabouts());
        return text.toString();
    }

    private SeededMeeting open(byte[] key, int ranks, long patienceNs) {
        var meeting = new SeededMeeting(clock, random.split(), key, ranks, commonMemory, patienceNs);
        meeting.network.beforeSend = sender -> strike(meeting, meeting.seats[sender].process);
        if (!meetings.isEmpty()) meeting.beforeExchange = process -> strike(null, process);
        meeting.onJoined = () -> {
            if (partitioned) divide(meeting);
        };
        meetings.put(ByteBuffer.wrap(key), meeting);
        return meeting;
    }

    /** A fault strikes soon after the last, and so mostly in the repair. */
    private void strike(SeededMeeting meeting, int process) {
        if (strikes == 0 || cleaningUp || dead.get(process) || inside.cardinality() < size || --untilStrike > 0) return;
        if (fault == Fault.CUT && meeting == null) return;
        strikes--;
        untilStrike = random.nextInt(1, 4 << random.nextInt(7));
        switch (fault) {
            case KILLS -> {
                int[] candidates = running.stream().toArray();
                kill(random.nextBoolean() ? process : candidates[random.nextInt(candidates.length)]);
            }
            case CUT -> meeting.network.cut(0, random.nextInt(1, meeting.seats.length));
            case PARTITION -> {
                partitioned = true;
                for (SeededMeeting each : meetings.values()) {
                    if (each.hasJoined) divide(each);
                }
            }
        }
    }

    private void divide(SeededMeeting meeting) {
        var ranks = new BitSet();
        for (SeededMeeting.Seat seat : meeting.seats) ranks.set(seat.rank, side.get(seat.process));
        meeting.network.partition(ranks);
    }

    private void kill(int process) {
        dead.set(process);
        meetings.values().forEach(meeting -> meeting.kill(process));
        if (random.nextInt(8) > 0) start(places.get(process), null);
        ended(process);
    }

    private void ended(int process) {
        running.clear(process);
        if (!running.intersects(inside)) lobby.close("the job has ended");
        if (running.isEmpty() && !cleaningUp) clock.after(0, this::releaseTheDead);
    }

    private void releaseTheDead() {
        cleaningUp = true;
        dead.stream().forEach(process -> {
            meetings.values().forEach(meeting -> meeting.release(process));
            if (lines.containsKey(process)) lines.get(process).deliver(Lobby.Word.REFUSE.about(0, new byte[0]));
        });
        clock.thaw();
    }

    /** {@code first} is null for a process that comes late. */
    private void start(int place, SeededMeeting first) {
        int process = places.size();
        places.add(place);
        running.set(process);
        side.set(process, random.nextBoolean());
        Bootstrap home = home(process, place, first == null ? null : first.take(place, process));
        long delayNs = first != null ? 0 : random.nextLong(1L << random.nextInt(10, 31));
        clock.spawn("process-" + process, process, () -> {
            clock.park(delayNs);
            if (dead.get(process)) return;
            try (Job job = HostedJob.join(home, settings, List.of(new Networks()), clock)) {
                inside.set(process);
                program(job, process);
                finished.set(process);
            } catch (RuntimeException | Error e) {
                if (!dead.get(process)) explain(process, e);
            }
            if (!dead.get(process)) ended(process);
        });
    }

    private void explain(int process, Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof RankFailedException && message.contains("go on without it")) {
            leftOut++;
            if (fault == Fault.CUT) start(places.get(process), null);
        } else if (fault == Fault.PARTITION && message.contains("has not reached it")) {
            leftOut++;
        } else if (inside.get(process) || !message.contains("the job has ended")) {
            failures.add(thrown);
        }
    }

    private void program(Job job, int process) {
        Communicator comm = job.world();
        int step = job.joinedLate() ? -1 : 0;
        for (boolean catchUp = job.joinedLate(); step < STEPS; ) {
            boolean done = true;
            int[] members = new int[comm.size()];
            try {
                if (catchUp) step = Math.max(0, comm.allReduce(step, Op.MAX));
                var steps = new SplittableRandom(seed * 1000 + step);
                if (steps.nextBoolean()) Script.exchange(comm, steps, 0);
                else Script.collective(comm, steps);
                comm.allGather(Span.of(new int[] {process}), Span.of(members));
            } catch (RankFailedException e) {
                comm.revoke();
                done = false;
            }
            boolean agreed = comm.agree(done);
            if (agreed && !dead.get(process)) record(step, members);
            if (agreed) step++;
            Communicator next = !agreed ? mend(comm) : step < STEPS ? grow(comm) : comm;
            catchUp = !next.equals(comm);
            if (catchUp && step % 2 == 0) comm.close();
            comm = next;
        }
    }

    /** Two halves of a job would take a step with different ranks. */
    private void record(int step, int[] members) {
        List<Integer> seen = Arrays.stream(members).boxed().toList();
        assertThat(seen)
                .as("the processes of step %d", step)
                .doesNotHaveDuplicates()
                .isEqualTo(history.computeIfAbsent(step, _ -> seen));
    }

    private Communicator mend(Communicator comm) {
        try {
            Communicator repaired = comm.repair(Duration.ofSeconds(2));
            assertThat(List.of(repaired.rank(), repaired.size())).containsExactly(comm.rank(), comm.size());
            repairs++;
            return repaired;
        } catch (WaitTimeoutException nobodyCame) {
            return comm.shrink();
        }
    }

    private Communicator grow(Communicator comm) {
        try {
            Communicator grown = comm.grow(Duration.ZERO);
            assertThat(grown.rank()).isEqualTo(comm.rank());
            if (grown.size() > comm.size()) growths++;
            return grown;
        } catch (RankFailedException e) {
            if (!e.getMessage().contains("repair or shrink it first")) throw e;
            return mend(comm);
        }
    }

    /** {@code seat} is that in the first cohort, or null. */
    private Bootstrap home(int process, int place, SeededMeeting.Seat seat) {
        return (Bootstrap) Proxy.newProxyInstance(
                Bootstrap.class.getClassLoader(), new Class<?>[] {Bootstrap.class}, (_, method, arguments) -> {
                    try {
                        return switch (method.getName()) {
                            case "lobby" -> lines.computeIfAbsent(process, this::lineOf);
                            case "venue" -> venueOf(process);
                            case "secret" -> secret;
                            case "launched", "singleMachine" -> false;
                            default ->
                                seat != null ? method.invoke(seat, arguments) : asLatecomer(method.getName(), place);
                        };
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private Object asLatecomer(String method, int place) {
        return switch (method) {
            case "exchange" -> throw new JobUnderWay(Arrival.alone(place));
            case "rank" -> place;
            case "size" -> 1;
            case "hostName" -> "late";
            default -> null;
        };
    }

    /** The lobby does not notice deaths, so it also offers guests that will never come. */
    private LobbyLine lineOf(int process) {
        return new LobbyLine(line -> {
            Consumer<Frame> answers = frame -> clock.after(clock.delayNs(), () -> line.deliver(frame));
            return frame -> {
                if (!dead.get(process)) lobby.accept(frame, answers);
                else line.deliver(Lobby.Word.REFUSE.about(0, new byte[0]));
            };
        });
    }

    private Venue venueOf(int process) {
        return new Venue() {
            @Override
            public Hall open(byte[] key, int ranks, boolean singleMachine, long patienceNs) {
                return new Hall("", ElasticJob.this.open(key, ranks, patienceNs)::dismiss);
            }

            @Override
            public Bootstrap enter(Invitation invitation, byte[] key, Consumer<Frame> onAbort) {
                strike(null, process);
                clock.park(clock.delayNs());
                if (dead.get(process)) throw new IllegalStateException("it has been killed");
                return meetings.get(ByteBuffer.wrap(key)).take(invitation.rank(), process);
            }
        };
    }

    /** Gives each cohort its own. */
    private final class Networks implements TransportProvider {
        @Override
        public String name() {
            return "seeded";
        }

        @Override
        public int preference() {
            return 1;
        }

        @Override
        public boolean confidential() {
            return true;
        }

        @Override
        public List<String> describe(Map<String, String> given) {
            return List.of();
        }

        @Override
        public Transport open(TransportContext context) {
            return meetings.get(ByteBuffer.wrap(context.secret())).network.open(context);
        }
    }
}
