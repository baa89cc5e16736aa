package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.RankFailedException;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.JobEvents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** A coordinator and a network for one cohort, on a {@link SeededClock}. */
final class SeededMeeting {
    private static final long POLL_NS = 100_000;

    final SeededNetwork network;
    final Seat[] seats;
    private final SeededClock clock;
    private final SplittableRandom random;
    private final byte[] secret;
    private final int ranksPerHost;
    private final List<byte[][]> rounds = new ArrayList<>();
    private final BitSet ended = new BitSet();
    private final List<Consumer<JobEvents>> news = new ArrayList<>();
    private boolean brokenUp;
    boolean hasJoined;

    /** Hears of the process before each of its exchanges. */
    IntConsumer beforeExchange = _ -> {};

    Runnable onJoined = () -> {};

    SeededMeeting(
            SeededClock clock,
            SplittableRandom random,
            byte[] secret,
            int size,
            boolean commonMemory,
            long patienceNs) {
        this.clock = clock;
        this.secret = secret;
        this.random = random;
        ranksPerHost = random.nextInt(commonMemory ? 2 : 1, 5);
        network = new SeededNetwork(clock, random, size, ranksPerHost, commonMemory);
        seats = new Seat[size];
        clock.after(patienceNs, () -> brokenUp |= Arrays.asList(seats).contains(null));
    }

    void dismiss() {
        brokenUp = true;
    }

    Seat take(int rank, int process) {
        if (brokenUp) throw new RankFailedException("the meeting has broken up");
        assertThat(seats[rank]).as("seat %d", rank).isNull();
        seats[rank] = new Seat(rank, process);
        return seats[rank];
    }

    void kill(int process) {
        for (Seat seat : seats) {
            if (seat == null || seat.process != process) continue;
            network.kill(seat.rank);
            announce(seat.rank, events -> events.died(seat.rank, "killed"));
        }
    }

    /** Has the threads of a killed process end, once the test is over. */
    void release(int process) {
        brokenUp = true;
        for (Seat seat : seats) {
            if (seat == null || seat.process != process) continue;
            seat.released = true;
            if (seat.listener != null) seat.listener.ended("the test is over");
        }
    }

    String whereabouts() {
        var text = new StringBuilder();
        for (Seat seat : seats) {
            if (seat == null) continue;
            boolean listens = seat.listener != null && !ended.get(seat.rank);
            text.append("\n  process ")
                    .append(seat.process)
                    .append(": ")
                    .append(listens ? seat.listener.status(_ -> false).waits() : "is not there");
        }
        return text.toString();
    }

    private void announce(int rank, Consumer<JobEvents> end) {
        if (ended.get(rank)) return;
        ended.set(rank);
        news.add(end);
        for (Seat seat : seats) {
            if (seat != null && seat.listener != null) seat.tell(end);
        }
    }

    class Seat implements Bootstrap {
        final int rank;
        final int process;
        private JobEvents listener;
        private int exchanges;
        private boolean released;

        Seat(int rank, int process) {
            this.rank = rank;
            this.process = process;
        }

        private void tell(Consumer<JobEvents> end) {
            clock.after(clock.delayNs(), () -> {
                if (!ended.get(rank)) end.accept(listener);
            });
        }

        @Override
        public List<byte[]> exchange(byte[] contribution) {
            beforeExchange.accept(process);
            if (exchanges == rounds.size()) rounds.add(new byte[seats.length][]);
            byte[][] round = rounds.get(exchanges++);
            if (!ended.get(rank)) round[rank] = contribution;

            for (long pauseNs = POLL_NS; ; pauseNs = Math.min(2 * pauseNs, 1000 * POLL_NS)) {
                clock.park(pauseNs);
                // A coordinator that dies may have given some ranks the result, and not others.
                boolean failed = brokenUp || !ended.isEmpty();
                if (!Arrays.asList(round).contains(null) && !(failed && random.nextBoolean())) return List.of(round);
                if (failed) throw new RankFailedException("the meeting has broken up");
            }
        }

        @Override
        public void joined() {
            exchange(new byte[0]);
            if (!hasJoined) onJoined.run();
            hasJoined = true;
        }

        @Override
        public void listen(JobEvents events) {
            listener = events;
            news.forEach(this::tell);
            if (released) clock.after(0, () -> events.ended("the test is over"));
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return seats.length;
        }

        @Override
        public byte[] secret() {
            return secret;
        }

        @Override
        public String hostName() {
            return "host" + rank / ranksPerHost;
        }

        @Override
        public boolean singleMachine() {
            return false;
        }

        @Override
        public void blame(int culprit) {}

        @Override
        public void tell(Frame.Kind kind, byte[] body) {}

        @Override
        public void abort(int status, String reason) {
            throw new AssertionError(reason);
        }

        @Override
        public void fail(Throwable cause) {
            announce(rank, events -> events.died(rank, "failed"));
        }

        @Override
        public void close(byte[] note, byte[] decisions) {
            announce(rank, events -> events.closed(rank, note, decisions));
        }
    }
}
