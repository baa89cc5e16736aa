package io.rankwire.simulator.internal.replay;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.GroupWork;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.plan.select.InNetwork;
import io.rankwire.internal.collective.plan.select.Plan;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.simulator.internal.fabric.Aggregation;
import io.rankwire.simulator.internal.fabric.Clock;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs one call's schedules on a new fabric, as the executor would: a round at a time, with short messages sent at once
 * and long ones when their receive is posted, striped over the rails. A group step takes its work, from when the last
 * member that it reads has begun it.
 */
final class Replay {
    static final long MAX_STEPS = 24_000_000;
    private static final long EAGER_BYTES = 64 << 10;
    private static final Step.Kind[] KINDS = Step.Kind.values();

    /** Marks the last step of a round, in a word that has the kind in its low 3 bits and the peer from bit 4. */
    private static final int ENDS_ROUND = 8;

    private final Scenario scenario;
    private final Call call;
    private final String algorithm;
    private final Fabric fabric;
    private final Clock clock;
    private final Rank[] ranks;

    /** By sender and receiver: the messages of which only one end has been posted. */
    private final Map<Long, ArrayDeque<Delivery>> unmatched = new HashMap<>();

    /** By a group's first rank and channel: the steps that some members have yet to begin, by their number there. */
    private final Map<Long, Map<Integer, Meeting>> meetings = new HashMap<>();

    private int running;
    private int mostRounds;
    private long messages;
    private double endNs;

    Replay(Scenario scenario, Call call, String algorithm) {
        this.scenario = scenario;
        this.call = call;
        this.algorithm = algorithm;
        fabric = new Fabric(scenario.spec);
        clock = fabric.clock;
        ranks = new Rank[scenario.hosts.length];
        running = ranks.length;
    }

    /** From a rank in the middle, since the first is often a root and has more to do. */
    long estimatedSteps() {
        Plan plan = scenario.planner.planWith(algorithm, call, Math.min(ranks.length - 1, ranks.length / 2 + 1));
        return plan.inNetwork()
                ? ranks.length
                : plan.schedule().rounds().stream().mapToLong(List::size).sum() * ranks.length;
    }

    Outcome run(long bytes) {
        if (algorithm.equals(InNetwork.NAME)) aggregate();
        else load();
        while (running > 0) {
            if (!clock.step())
                throw new IllegalStateException(algorithm + " left " + running + " ranks waiting for ever");
        }
        return new Outcome(call.collective(), bytes, ranks.length, algorithm, mostRounds, messages, endNs, fabric);
    }

    private void load() {
        long steps = estimatedSteps();
        for (long rank = 0, loaded = 0; rank < ranks.length; rank++) {
            if (Math.max(steps, loaded) > MAX_STEPS) {
                throw new IllegalArgumentException(algorithm + " on " + ranks.length + " ranks has over " + MAX_STEPS
                        + " steps, too many to replay; choose another with --algorithm, or fewer ranks");
            }
            var one = new Rank(
                    (int) rank,
                    scenario.planner.planWith(algorithm, call, (int) rank).schedule());
            ranks[one.rank] = one;
            loaded += one.steps.length;
            clock.at(0, one);
        }
    }

    private void aggregate() {
        var _ = scenario.planner.planWith(algorithm, call, 0); // Throws if it cannot serve.
        double overheadNs = fabric.spec.overheadNs;
        var tree = new Aggregation(
                fabric,
                scenario.hosts,
                call.count() * call.unitBytes(),
                _ -> finish(clock.nowNs() + overheadNs),
                () -> {
                    throw cutOff("a host and the switches");
                });
        clock.at(overheadNs, () -> IntStream.range(0, ranks.length).forEach(tree::contribute));
        mostRounds = 1;
        messages = 2L * ranks.length;
    }

    private void finish(double atNs) {
        endNs = Math.max(endNs, atNs);
        running--;
    }

    private static IllegalArgumentException cutOff(String ends) {
        return new IllegalArgumentException("the failed cables leave no route between " + ends);
    }

    private Delivery match(Rank from, Rank to, boolean sending) {
        long pair = (long) from.rank * ranks.length + to.rank;
        ArrayDeque<Delivery> queue = unmatched.computeIfAbsent(pair, _ -> new ArrayDeque<>(1));
        Delivery oldest = queue.peek();
        if (oldest == null || oldest.sent == sending) {
            queue.add(new Delivery(from, to));
            return queue.getLast();
        }
        queue.remove();
        if (queue.isEmpty()) unmatched.remove(pair);
        return oldest;
    }

    /** It happens at the start of each of its rounds. */
    private final class Rank extends Clock.Event {
        final int rank;
        final int[] steps;
        final long[] sizes;
        final List<Delivery> cleared = new ArrayList<>(0);
        final ArrayDeque<GroupStep> groupSteps = new ArrayDeque<>(0);
        final int[] stepsInChannel = new int[MemoryGroup.CHANNELS];

        /** How many of the {@link #groupSteps} belong to the present round. */
        int groupStepsDue;

        int next;
        int pending;
        double processorNs;
        double sentNs;

        Rank(int rank, Schedule schedule) {
            this.rank = rank;
            steps = new int[schedule.rounds().stream().mapToInt(List::size).sum()];
            sizes = new long[steps.length];
            int at = 0;
            int rounds = 0;
            for (List<Step> round : schedule.rounds()) {
                boolean talks = false;
                for (Step step : round) {
                    talks |= step.waits();
                    if (step.group() != null) groupSteps.add(step.group());
                    sizes[at] = step.count() * call.unitBytes();
                    steps[at++] = step.peer() << 4 | step.kind().ordinal();
                }
                if (!round.isEmpty()) steps[at - 1] |= ENDS_ROUND;
                if (talks) rounds++;
            }
            mostRounds = Math.max(mostRounds, rounds);
        }

        @Override
        protected void happen() {
            if (next == steps.length) {
                finish(clock.nowNs());
                return;
            }
            pending = 1;
            do {
                issue(KINDS[steps[next] & 7], steps[next] >> 4, sizes[next]);
            } while ((steps[next++] & ENDS_ROUND) == 0);
            nextGroupStep();
        }

        /** Those of a round run in turn, once its messages have started. */
        void nextGroupStep() {
            if (groupStepsDue == 0) {
                stepDone();
                return;
            }
            groupStepsDue--;
            GroupStep step = groupSteps.remove();
            MemoryGroup group = step.group();
            Map<Integer, Meeting> open = meetings.computeIfAbsent(
                    (long) group.rank(0) * MemoryGroup.CHANNELS + group.channel(), _ -> new HashMap<>());
            int number = stepsInChannel[group.channel()]++;
            Meeting meeting = open.computeIfAbsent(number, _ -> new Meeting(group.size()));
            if (meeting.begin(step, Math.max(processorNs, clock.nowNs()))) open.remove(number);
        }

        void carryOut(GroupStep step, double fromNs) {
            GroupWork cost = GroupWork.of(step, call.unitBytes());
            // A member that only hands data to a root has just its own to copy.
            boolean light = (step.pattern() == Collective.REDUCE || step.pattern() == Collective.GATHER)
                    && step.me() != step.root();
            double nanos = light
                    ? (double) step.count() * call.unitBytes() / Scenario.WITHIN_HOST.bytesPerNs()
                    : cost.waits() * Scenario.WITHIN_HOST.latencyNs()
                            + (cost.copiedBytes() + cost.commonBytes()) / Scenario.WITHIN_HOST.bytesPerNs()
                            + cost.reducedBytes() / fabric.spec.speed.reduceBytesPerNs();
            processorNs = Math.max(processorNs, fromNs);
            work(nanos);
            clock.at(processorNs, this::nextGroupStep);
        }

        void issue(Step.Kind kind, int peer, long bytes) {
            HostSpeed speed = fabric.spec.speed;
            switch (kind) {
                case COPY -> work(bytes / speed.copyBytesPerNs());
                case REDUCE -> work(bytes / speed.reduceBytesPerNs());
                case GROUP -> groupStepsDue++;
                case SEND -> {
                    pending++;
                    work(fabric.spec.overheadNs);
                    match(this, ranks[peer], true).send(bytes, processorNs);
                }
                case RECEIVE, RECEIVE_AS_LEFT, RECEIVE_AS_RIGHT -> {
                    pending++;
                    match(ranks[peer], this, false)
                            .receive(kind == Step.Kind.RECEIVE ? 0 : bytes / speed.reduceBytesPerNs());
                }
            }
        }

        /** Long messages that are cleared in one instant leave in the order issued, not in that of their receivers' ranks. */
        void clear(Delivery delivery) {
            if (cleared.isEmpty()) {
                clock.at(clock.nowNs(), () -> {
                    cleared.sort(Comparator.comparingLong(one -> one.number));
                    cleared.forEach(Delivery::happen);
                    cleared.clear();
                });
            }
            cleared.add(delivery);
        }

        void work(double nanos) {
            processorNs = Math.max(processorNs, clock.nowNs()) + nanos;
        }

        void stepDone() {
            if (--pending == 0) clock.at(Math.max(processorNs, sentNs), this);
        }
    }

    /** One group step, on all its members. */
    private final class Meeting {
        final double[] begunNs;
        final List<GroupStep> waiting = new ArrayList<>();
        int begun;

        Meeting(int members) {
            begunNs = new double[members];
            Arrays.fill(begunNs, Double.POSITIVE_INFINITY);
        }

        /** Returns whether all members have now begun. */
        boolean begin(GroupStep step, double atNs) {
            begunNs[step.me()] = atNs;
            waiting.add(step);
            waiting.removeIf(this::tryToCarryOut);
            return ++begun == begunNs.length;
        }

        private boolean tryToCarryOut(GroupStep step) {
            double fromNs = begunNs[step.me()];
            for (int member = begunNs.length - 1; member >= 0; member--) {
                if (step.reads(member)) fromNs = Math.max(fromNs, begunNs[member]);
                if (fromNs == Double.POSITIVE_INFINITY) return false;
            }
            ranks[step.group().rank(step.me())].carryOut(step, fromNs);
            return true;
        }
    }

    /** One message. It happens when it starts to travel. */
    private final class Delivery extends Clock.Event {
        final Rank from;
        final Rank to;
        boolean sent;
        boolean posted;
        long bytes;
        long number;
        double readyNs;
        double reduceNs;
        int leaving = 1;
        int arriving = 1;

        Delivery(Rank from, Rank to) {
            this.from = from;
            this.to = to;
        }

        void send(long size, double atNs) {
            number = messages++;
            sent = true;
            bytes = size;
            readyNs = atNs;
            if (posted || bytes <= EAGER_BYTES) start();
        }

        void receive(double nanos) {
            posted = true;
            reduceNs = nanos;
            if (arriving == 0) deliver();
            else if (sent && bytes > EAGER_BYTES) start();
        }

        void start() {
            if (readyNs > clock.nowNs()) clock.at(readyNs, this);
            else if (bytes <= EAGER_BYTES) happen();
            else from.clear(this);
        }

        @Override
        protected void happen() {
            int source = scenario.hosts[from.rank];
            int target = scenario.hosts[to.rank];
            if (source == target) {
                from.work(bytes / Scenario.WITHIN_HOST.bytesPerNs());
                clock.at(from.processorNs + Scenario.WITHIN_HOST.latencyNs(), this::onArrived);
                onLeaving(from.processorNs);
                return;
            }
            int rails = bytes > EAGER_BYTES ? fabric.spec.rails : 1;
            leaving = rails;
            arriving = rails;
            for (int rail = 0; rail < rails; rail++) {
                fabric.send(
                        fabric.port(source, rail),
                        fabric.port(target, rail),
                        Math.ceilDiv(bytes, rails),
                        0,
                        new Stripe());
            }
        }

        void onLeaving(double goneNs) {
            from.sentNs = Math.max(from.sentNs, goneNs);
            if (--leaving == 0) from.stepDone();
        }

        void onArrived() {
            if (--arriving == 0 && posted) deliver();
        }

        void deliver() {
            to.work(fabric.spec.overheadNs + reduceNs);
            to.stepDone();
        }

        private final class Stripe extends Message {
            @Override
            protected void leaving(double goneNs) {
                onLeaving(goneNs);
            }

            @Override
            protected void arrived() {
                onArrived();
            }

            @Override
            protected void lost() {
                throw cutOff(Fabric.hostName(scenario.hosts[from.rank]) + " and "
                        + Fabric.hostName(scenario.hosts[to.rank]));
            }
        }
    }
}
