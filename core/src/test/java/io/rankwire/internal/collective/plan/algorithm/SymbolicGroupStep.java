package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** One member's part in a group step, on symbols. It reads its input when it is issued, and writes once all have met. */
final class SymbolicGroupStep {
    final GroupStep step;
    final BitSet heard;
    private final SymbolicMemory memory;

    /** What it has for each member. */
    private final List<Symbol[]> offers = new ArrayList<>();

    /** Marks what it uses as in flight for the round, and throws if another step of the round is in its way. */
    SymbolicGroupStep(GroupStep step, SymbolicMemory memory, int round, BitSet heard) {
        this.step = step;
        this.memory = memory;
        this.heard = heard;
        int size = step.group().size();
        Partition in = step.inputBlocks();
        Symbol[] whole =
                in == null && (step.posts(step.me()) || keepsOwn()) ? read(step.input(), step.count(), round) : null;
        for (int member = 0; member < size; member++) {
            offers.add(in == null ? whole : read(step.input().plus(in.offset(member)), in.count(member), round));
        }
        Partition out = step.outputBlocks();
        for (int member = 0; out != null && member < size; member++) {
            if (writes(member)) claim(step.output().plus(out.offset(member)), out.count(member), round);
        }
        if (out == null && hasResult()) claim(step.output(), step.count(), round);
        checkOthersCanReadInPlace(round);
        for (int member = 0; member < size; member++) {
            if (in != null) markRead(step.input().plus(in.offset(member)), in.count(member), round);
        }
        if (whole != null) markRead(step.input(), step.count(), round);
    }

    /** Members of one JVM read this one's input while its output is written. They stage an allToAll in place. */
    private void checkOthersCanReadInPlace(int round) {
        Partition in = step.inputBlocks();
        if (!step.posts(step.me()) || (step.pattern() == Collective.ALL_TO_ALL && step.inPlace())) return;
        for (int member = 0; member < step.group().size(); member++) {
            long count = in == null ? step.count() : in.count(member);
            if (member == step.me() || count == 0) continue;
            int at = memory.locate(in == null ? step.input() : step.input().plus(in.offset(member)), count, false);
            if (step.pattern() == Collective.ALL_REDUCE && at == memory.locate(step.output(), count, true)) return;
            for (int i = at; i < at + count; i++) {
                if (memory.writtenIn[i] == round) throw new AssertionError("hazard: writes what another member reads");
            }
        }
    }

    /** Carries out the step on all members, which are given in order. */
    static void meet(List<SymbolicGroupStep> members) {
        GroupStep first = members.getFirst().step;
        boolean pairwise = first.pattern() == Collective.ALL_TO_ALL;
        if (members.size() > (pairwise ? MemoryGroup.MAX_PAIRWISE_MEMBERS : MemoryGroup.MAX_MEMBERS))
            throw new AssertionError("a rank reads too many flags");
        for (int i = 0; i < members.size(); i++) {
            GroupStep step = members.get(i).step;
            if (step.me() != i
                    || step.pattern() != first.pattern()
                    || step.root() != first.root()
                    || step.longest() != first.longest())
                throw new AssertionError("the members of a group take different steps");
            members.get(i).finish(members);
        }
    }

    private void finish(List<SymbolicGroupStep> members) {
        Partition out = step.outputBlocks();
        if (out != null) {
            for (int member = 0; member < members.size(); member++) {
                if (writes(member))
                    write(step.output().plus(out.offset(member)), from(members.get(member), out.count(member)));
            }
        } else if (hasResult()) {
            write(
                    step.output(),
                    step.combines() ? fold(members, 0, members.size()) : from(members.get(step.root()), step.count()));
        }
    }

    private Symbol[] fold(List<SymbolicGroupStep> members, int from, int to) {
        if (to - from == 1) return from(members.get(from), step.count()).clone();
        int middle = from + Integer.highestOneBit(to - from - 1);
        Symbol[] result = fold(members, from, middle);
        Symbol[] right = fold(members, middle, to);
        for (int i = 0; i < result.length; i++) result[i] = result[i].then(right[i]);
        return result;
    }

    private Symbol[] from(SymbolicGroupStep poster, long count) {
        Symbol[] offer = poster.offers.get(step.me());
        if (offer.length != count) throw new AssertionError("a block and its reader differ in length");
        if (step.longest() != GroupStep.UNKNOWN && count > step.longest())
            throw new AssertionError("a block outlasts the chunks");
        return offer;
    }

    /** The root of a reduce or gather has an operand, though it posts none. */
    private boolean keepsOwn() {
        return step.pattern() == Collective.REDUCE || step.pattern() == Collective.GATHER;
    }

    private boolean writes(int member) {
        return member == step.me() ? !step.inPlace() && !step.spared() : step.reads(member);
    }

    private boolean hasResult() {
        boolean isRoot = step.me() == step.root();
        return switch (step.pattern()) {
            case BARRIER, GATHER -> false;
            case BCAST -> !isRoot;
            case SCATTER -> !isRoot || !step.inPlace();
            case REDUCE -> isRoot;
            default -> true;
        };
    }

    private Symbol[] read(Place place, long count, int round) {
        if (count == 0) return new Symbol[0];
        int at = memory.locate(place, count, false);
        for (int i = at; i < at + count; i++) {
            if (memory.writtenIn[i] == round) throw new AssertionError("hazard: reads what a transfer writes");
            if (memory.cells[i] == null) throw new AssertionError("reads what was never written");
        }
        return Arrays.copyOfRange(memory.cells, at, at + (int) count);
    }

    private void markRead(Place place, long count, int round) {
        if (count == 0) return;
        int at = memory.locate(place, count, false);
        Arrays.fill(memory.readIn, at, at + (int) count, round);
    }

    private void claim(Place place, long count, int round) {
        if (count == 0) return;
        int at = memory.locate(place, count, true);
        for (int i = at; i < at + count; i++) {
            if (memory.writtenIn[i] == round || memory.readIn[i] == round)
                throw new AssertionError("hazard: writes what a transfer uses");
            memory.writtenIn[i] = round;
        }
    }

    private void write(Place place, Symbol[] values) {
        if (values.length > 0)
            System.arraycopy(values, 0, memory.cells, memory.locate(place, values.length, true), values.length);
    }
}
