package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Place;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * One rank's steps by <em>global</em> round. Both ends of a message, and all members of a group step, give it the same round, so the ranks that wait in the
 * lowest round can always go on: no schedule deadlocks, even without buffering. Unused rounds cost nothing.
 */
final class Script {
    final int unitBytes;

    /** Whether the communicator has control blocks on this host. Without them, messages stand in for group steps. */
    final boolean controlBlocks;

    long nextScratch;
    long scratchEnd;
    private final TreeMap<Integer, List<Step>> rounds = new TreeMap<>();

    Script(int unitBytes, boolean controlBlocks) {
        this.controlBlocks = controlBlocks;
        this.unitBytes = unitBytes;
    }

    void add(int round, Step step) {
        List<Step> steps = rounds.get(round);
        if (steps == null) {
            steps = new ArrayList<>();
            rounds.put(round, steps);
        }
        steps.add(step);
    }

    /** Joins rounds without transfers to the next, and asks only for the scratch that some step writes. */
    Schedule finish() {
        List<List<Step>> result = new ArrayList<>();
        List<Step> pending = new ArrayList<>();
        long scratch = 0;
        for (List<Step> steps : rounds.values()) {
            boolean transfers = false;
            for (Step step : steps) {
                pending.add(step);
                transfers |= step.waits();
                if (step.kind() != Step.Kind.SEND
                        && step.count() > 0
                        && step.target().buffer() == Place.Buffer.SCRATCH) {
                    scratch = Math.max(scratch, step.target().offset() + step.count());
                }
            }
            if (transfers) {
                result.add(List.copyOf(pending));
                pending.clear();
            }
        }
        if (!pending.isEmpty()) result.add(List.copyOf(pending));
        return new Schedule(List.copyOf(result), scratch);
    }
}
