package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.plan.schedule.Step.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs all ranks' schedules on symbols, with no buffering: a send finishes only when its receive has begun. Since no step
 * of a round may touch what its transfers use, and pairs match in order, this one run stands for every timing. A group step
 * likewise finishes only when all its members have reached it.
 */
final class Checker {
    private record Transfer(Rank owner, Step step, List<Symbol> data, BitSet heard) {}

    private final Scenario scenario;
    private final List<Rank> ranks = new ArrayList<>();
    private final Deque<Rank> ready = new ArrayDeque<>();

    /** For each ordered pair, the sends or else the receives that wait for the other end. */
    private final List<Deque<Transfer>> unmatched;

    private Checker(Scenario scenario, List<Schedule> schedules) {
        this.scenario = scenario;
        for (int rank = 0; rank < scenario.size; rank++) ranks.add(new Rank(rank, schedules.get(rank)));
        unmatched = new ArrayList<>(Collections.nCopies(scenario.size * scenario.size, null));
    }

    /** Throws {@link AssertionError} with the first fault. */
    static void prove(Scenario scenario, List<Schedule> schedules, Order order) {
        new Checker(scenario, schedules).run(order);
    }

    private void run(Order order) {
        ready.addAll(ranks);
        while (!ready.isEmpty()) ready.poll().advance();
        for (Rank rank : ranks) {
            if (rank.pending > 0) throw new AssertionError("deadlock: rank " + rank.id + " in round " + rank.round);
        }
        long shapes = ranks.getFirst().memory.verify(order);
        for (Rank rank : ranks) {
            if (rank.memory.verify(order) != shapes && scenario.collective == Collective.ALL_REDUCE) {
                throw new AssertionError("rank " + rank.id + " gets other bits than rank 0");
            }
            for (int other = 0; other < scenario.size; other++) {
                if (!rank.heard.get(other) && scenario.mustHear(rank.id, other)) {
                    throw new AssertionError("rank " + rank.id + " can finish before rank " + other + " has begun");
                }
            }
        }
    }

    private final class Rank {
        final int id;
        final Schedule schedule;
        final SymbolicMemory memory;
        final BitSet heard = new BitSet();
        final Deque<SymbolicGroupStep> groupSteps = new ArrayDeque<>();

        /** The members that it has met in each channel. */
        final Map<Integer, List<Integer>> groups = new HashMap<>();

        int round;
        int pending;

        Rank(int id, Schedule schedule) {
            this.id = id;
            this.schedule = schedule;
            this.memory = new SymbolicMemory(scenario, id, schedule.scratchUnits());
            heard.set(id);
        }

        void advance() {
            if (round == schedule.rounds().size()) return;
            BitSet heardBefore = (BitSet) heard.clone();
            pending = 1;
            for (Step step : schedule.rounds().get(round++)) issue(step, heardBefore);
            meet();
            finishOne();
        }

        /** Carries out its next group step, if that is the next of all members. */
        void meet() {
            SymbolicGroupStep mine = groupSteps.peek();
            if (mine == null) return;
            int channel = mine.step.group().channel();
            List<Integer> members = groups.get(channel);
            List<SymbolicGroupStep> parts = new ArrayList<>();
            for (int member : members) {
                SymbolicGroupStep part = ranks.get(member).groupSteps.peek();
                if (part == null || part.step.group().channel() != channel) return;
                if (!ranks.get(member).groups.get(channel).equals(members))
                    throw new AssertionError("two groups have one channel");
                parts.add(part);
            }
            SymbolicGroupStep.meet(parts);
            for (int i = 0; i < parts.size(); i++) {
                Rank rank = ranks.get(members.get(i));
                for (int other = 0; other < parts.size(); other++) {
                    if (parts.get(i).step.reads(other)) rank.heard.or(parts.get(other).heard);
                }
                rank.groupSteps.remove();
                rank.finishOne();
            }
            for (int member : members) ranks.get(member).meet();
        }

        void issue(GroupStep step, BitSet heardBefore) {
            MemoryGroup group = step.group();
            List<Integer> members =
                    IntStream.range(0, group.size()).mapToObj(group::rank).toList();
            if (group.channel() < 0 || group.channel() >= MemoryGroup.CHANNELS || members.get(step.me()) != id)
                throw new AssertionError("names a wrong group");
            if (!groups.computeIfAbsent(group.channel(), _ -> members).equals(members))
                throw new AssertionError("two groups have one channel");
            groupSteps.add(new SymbolicGroupStep(step, memory, round, heardBefore));
            pending++;
        }

        void finishOne() {
            if (--pending == 0) ready.add(this);
        }

        void issue(Step step, BitSet heardBefore) {
            if (step.group() != null) {
                issue(step.group(), heardBefore);
                return;
            }
            Kind kind = step.kind();
            boolean transfer = kind != Kind.COPY && kind != Kind.REDUCE;
            int count = (int) step.count();
            boolean hasLeft = kind != Kind.RECEIVE && kind != Kind.RECEIVE_AS_LEFT;
            boolean hasRight = kind == Kind.REDUCE || kind == Kind.RECEIVE_AS_LEFT;
            int target = kind == Kind.SEND ? -1 : memory.locate(step.target(), count, true);
            int left = hasLeft ? memory.locate(step.left(), count, false) : -1;
            int right = hasRight ? memory.locate(step.right(), count, false) : -1;
            for (int operand : new int[] {left, right}) {
                if (operand < 0) continue;
                if (target >= 0 && operand != target && Math.abs(operand - target) < count) {
                    throw new AssertionError("a target partly overlaps an operand");
                }
                for (int i = operand; i < operand + count; i++) {
                    if (memory.writtenIn[i] == round) throw new AssertionError("hazard: reads what a transfer writes");
                    if (memory.cells[i] == null) throw new AssertionError("reads what was never written");
                }
            }
            for (int i = target; target >= 0 && i < target + count; i++) {
                if (memory.writtenIn[i] == round || memory.readIn[i] == round) {
                    throw new AssertionError("hazard: writes what a transfer uses");
                }
            }
            if (!transfer) {
                for (int i = 0; i < count; i++) {
                    Symbol value = memory.cells[left + i];
                    memory.cells[target + i] = hasRight ? value.then(memory.cells[right + i]) : value;
                }
                return;
            }
            int operand = Math.max(left, right);
            if (target >= 0) Arrays.fill(memory.writtenIn, target, target + count, round);
            if (operand >= 0) Arrays.fill(memory.readIn, operand, operand + count, round);
            List<Symbol> data =
                    operand < 0 ? null : List.of(Arrays.copyOfRange(memory.cells, operand, operand + count));
            pending++;
            post(new Transfer(this, step, data, heardBefore));
        }
    }

    private void post(Transfer transfer) {
        int me = transfer.owner.id;
        int peer = transfer.step.peer();
        if (peer < 0 || peer >= scenario.size || peer == me) throw new AssertionError("names a wrong peer");
        boolean sends = transfer.step.kind() == Kind.SEND;
        int pair = sends ? me * scenario.size + peer : peer * scenario.size + me;
        if (unmatched.get(pair) == null) unmatched.set(pair, new ArrayDeque<>(2));
        Deque<Transfer> queue = unmatched.get(pair);
        if (queue.isEmpty() || queue.peek().owner == transfer.owner) queue.add(transfer);
        else if (sends) deliver(transfer, queue.poll());
        else deliver(queue.poll(), transfer);
    }

    private static void deliver(Transfer send, Transfer receive) {
        int count = (int) send.step.count();
        if (count != receive.step.count()) throw new AssertionError("a message and its receive differ in length");
        SymbolicMemory memory = receive.owner.memory;
        int target = memory.locate(receive.step.target(), count, true);
        for (int i = 0; i < count; i++) {
            memory.cells[target + i] = switch (receive.step.kind()) {
                case RECEIVE_AS_LEFT -> send.data.get(i).then(receive.data.get(i));
                case RECEIVE_AS_RIGHT -> receive.data.get(i).then(send.data.get(i));
                default -> send.data.get(i);
            };
        }
        receive.owner.heard.or(send.heard);
        receive.owner.finishOne();
        send.owner.finishOne();
    }
}
