package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.plan.schedule.Step.Kind;
import io.rankwire.internal.topology.Link;
import io.rankwire.internal.topology.Placement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Prices real schedules message by message, as a reference for the closed forms. Every core and every way into or out of
 * a host or switch serves one piece of work at a time, and a message starts when both its ends are ready.
 */
final class Replay {
    private record End(int rank, Step step, double ready) {}

    private final Placement placement;
    private final int unitBytes;
    private final List<Schedule> schedules = new ArrayList<>();
    private final Map<Long, Deque<End>> unmatched = new HashMap<>();
    private final double[][] exitFree;
    private final double[][] entryFree;
    private final double[] coreFree;
    private final double[] clock;
    private final int[] round;
    private final int[] pending;
    private final PriorityQueue<Integer> ready;

    private Replay(Placement placement, Planner planner, String algorithm, Call call) {
        this.placement = placement;
        unitBytes = call.unitBytes();
        int size = placement.size();
        for (int rank = 0; rank < size; rank++)
            schedules.add(planner.planWith(algorithm, call, rank).schedule());
        exitFree = new double[placement.levels()][size];
        entryFree = new double[placement.levels()][size];
        coreFree = new double[size];
        clock = new double[size];
        round = new int[size];
        pending = new int[size];
        ready = new PriorityQueue<>(
                Comparator.<Integer>comparingDouble(rank -> clock[rank]).thenComparing(rank -> rank));
        for (int rank = 0; rank < size; rank++) ready.add(rank);
    }

    /** The time on {@code placement}, of which the planner may know less. */
    static double nanos(Placement placement, Planner planner, String algorithm, Call call) {
        var replay = new Replay(placement, planner, algorithm, call);
        double end = 0;
        while (!replay.ready.isEmpty()) {
            int rank = replay.ready.poll();
            end = Math.max(end, replay.clock[rank]);
            replay.advance(rank);
        }
        return end;
    }

    private void advance(int rank) {
        if (round[rank] == schedules.get(rank).rounds().size()) return;
        pending[rank] = 1;
        double now = clock[rank];
        for (Step step : schedules.get(rank).rounds().get(round[rank]++)) {
            if (step.peer() < 0) {
                var speed = placement.speed();
                now = work(
                        rank,
                        now,
                        bytes(step) / (step.kind() == Kind.COPY ? speed.copyBytesPerNs() : speed.reduceBytesPerNs()));
                continue;
            }
            boolean sends = step.kind() == Kind.SEND;
            if (sends) now = work(rank, now, link(rank, step.peer()).overheadNs());
            pending[rank]++;
            var end = new End(rank, step, now);
            long pair = sends ? (long) rank << 32 | step.peer() : (long) step.peer() << 32 | rank;
            Deque<End> queue = unmatched.computeIfAbsent(pair, _ -> new ArrayDeque<>());
            if (queue.isEmpty() || queue.peek().rank == rank) queue.add(end);
            else if (sends) transfer(end, queue.poll());
            else transfer(queue.poll(), end);
        }
        finish(rank, now);
    }

    /** Each resource is charged from the message's start, as if messages that share it were interleaved. */
    private void transfer(End send, End receive) {
        double bytes = bytes(send.step);
        Link link = link(send.rank, receive.rank);
        double start = Math.max(send.ready, receive.ready);
        double sent = start + bytes / link.bytesPerNs();
        double latency = 0;
        for (int level = 0; level < placement.levels(); level++) {
            int from = placement.group(level, send.rank);
            int to = placement.group(level, receive.rank);
            if (from == to) break;
            Placement.Exit exit = placement.exit(level, send.rank);
            exitFree[level][from] = Math.max(exitFree[level][from], start) + bytes / exit.bytesPerNs();
            entryFree[level][to] = Math.max(entryFree[level][to], start) + bytes / exit.bytesPerNs();
            sent = Math.max(sent, Math.max(exitFree[level][from], entryFree[level][to]));
            latency += exit.latencyNs();
        }
        if (latency == 0) {
            latency = link.latencyNs();
            double copy = bytes / link.bytesPerNs();
            sent = Math.max(work(send.rank, start, copy), work(receive.rank, start, copy));
        }
        double reduction = receive.step.kind() == Kind.RECEIVE
                ? 0
                : bytes / placement.speed().reduceBytesPerNs();
        double handled = work(receive.rank, start, link.overheadNs() + reduction);
        finish(send.rank, sent);
        finish(receive.rank, Math.max(handled + latency, sent + latency + link.overheadNs() + reduction));
    }

    private double work(int rank, double from, double nanos) {
        coreFree[rank] = Math.max(coreFree[rank], from) + nanos;
        return coreFree[rank];
    }

    private void finish(int rank, double time) {
        clock[rank] = Math.max(clock[rank], time);
        if (--pending[rank] == 0) ready.add(rank);
    }

    private double bytes(Step step) {
        return (double) step.count() * unitBytes;
    }

    private Link link(int a, int b) {
        boolean sameHost = placement.group(0, a) == placement.group(0, b);
        return sameHost ? placement.links().withinHost() : placement.links().betweenHosts();
    }
}
