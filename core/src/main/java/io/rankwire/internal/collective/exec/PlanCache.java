package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.plan.select.Plan;
import io.rankwire.internal.collective.plan.select.Planner;
import io.rankwire.internal.collective.shm.ShortStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One member's plans for the calls that it has made. */
final class PlanCache {
    /** A program whose counts never repeat starts over at this many. */
    private static final int LIMIT = 1024;

    private final Planner planner;
    private final int member;
    private final Map<CallKey, Entry> entries = new HashMap<>();
    private @Nullable Entry latest;

    /** A round of a schedule, with its group steps set apart. */
    static final class Round {
        static final Step[] NO_STEPS = {};
        static final GroupStep[] NO_GROUP_STEPS = {};

        final Step[] steps;
        final GroupStep[] groupSteps;

        private Round(List<Step> listed) {
            List<Step> others = new ArrayList<>();
            List<GroupStep> ofGroups = new ArrayList<>();
            for (Step step : listed) {
                GroupStep group = step.group();
                if (group == null) others.add(step);
                else ofGroups.add(group);
            }
            steps = others.toArray(NO_STEPS);
            groupSteps = ofGroups.toArray(NO_GROUP_STEPS);
        }
    }

    /** A plan in the form that runs without allocating. */
    static final class Entry {
        private final CallKey key;
        final String algorithm;
        final boolean inNetwork;
        final Round[] rounds;
        final long scratchUnits;
        final boolean hasGroupSteps;

        /** Whether one group step combines the operands of all ranks, which is then so on every rank. */
        final boolean combinesInOneStep;

        /** Its only step, if that is one of all ranks on the call's own memory, and can be a {@link ShortStep}. */
        final @Nullable GroupStep shortStep;

        private Entry(CallKey key, String algorithm, boolean inNetwork, Schedule schedule, int ranks) {
            this.key = key;
            this.algorithm = algorithm;
            this.inNetwork = inNetwork;
            scratchUnits = schedule.scratchUnits();
            rounds = new Round[schedule.rounds().size()];
            boolean any = false;
            boolean whole = false;
            for (int i = 0; i < rounds.length; i++) {
                rounds[i] = new Round(schedule.rounds().get(i));
                for (GroupStep step : rounds[i].groupSteps) {
                    any = true;
                    whole |= step.combines() && step.group().size() == ranks;
                }
            }
            hasGroupSteps = any;
            combinesInOneStep = whole;
            boolean single = rounds.length == 1 && rounds[0].steps.length == 0 && rounds[0].groupSteps.length == 1;
            shortStep = single && scratchUnits == 0 && isWholeCall(rounds[0].groupSteps[0], ranks)
                    ? rounds[0].groupSteps[0]
                    : null;
        }

        private boolean isWholeCall(GroupStep step, int ranks) {
            for (int rank = 0; rank < step.group().size(); rank++) {
                if (step.group().rank(rank) != rank) return false;
            }
            return step.group().size() == ranks
                    && step.pattern() == key.collective
                    && !key.uneven
                    && !step.spared()
                    && step.longest() == key.count
                    && ShortStep.fits(step, key.count * key.unitBytes);
        }
    }

    PlanCache(Planner planner, int member) {
        this.planner = planner;
        this.member = member;
    }

    /** For a call that brings its own schedule, which is one level of a tree. */
    Entry planOf(CallKey key, Schedule schedule) {
        return new Entry(
                key.copy(), "binomial", false, schedule, planner.placement().size());
    }

    Entry planFor(CallKey key) {
        Entry entry = latest;
        if (entry != null && entry.key.equals(key)) return entry;
        entry = entries.get(key);
        if (entry == null) {
            Plan plan = key.internal ? planner.planUnforced(key.toCall(), member) : planner.plan(key.toCall(), member);
            entry = new Entry(
                    key.copy(),
                    plan.algorithm(),
                    plan.inNetwork(),
                    plan.schedule(),
                    planner.placement().size());
            if (entries.size() == LIMIT) entries.clear();
            entries.put(entry.key, entry);
        }
        latest = entry;
        return entry;
    }
}
