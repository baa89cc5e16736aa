package io.rankwire.internal.collective;

import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.plan.select.Plan;
import io.rankwire.internal.collective.plan.select.Planner;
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

    /** A plan in the form that runs without allocating. */
    static final class Entry {
        private final CallKey key;
        private final Plan plan;
        private Step @Nullable [][] rounds;
        private long scratchUnits;
        final boolean inSharedMemory;
        final boolean inNetwork;

        private Entry(CallKey key, Plan plan) {
            this.key = key;
            this.plan = plan;
            this.inNetwork = plan.inNetwork();
            this.inSharedMemory = plan.direct() && !inNetwork;
        }

        String algorithm() {
            return plan.algorithm();
        }

        boolean forced() {
            return plan.forced();
        }

        Step[][] rounds() {
            if (rounds == null) {
                var schedule = plan.schedule();
                List<List<Step>> listed = schedule.rounds();
                rounds = new Step[listed.size()][];
                for (int i = 0; i < rounds.length; i++)
                    rounds[i] = listed.get(i).toArray(new Step[0]);
                scratchUnits = schedule.scratchUnits();
            }
            return rounds;
        }

        /** Known once {@link #rounds()} has been called. */
        long scratchUnits() {
            return scratchUnits;
        }
    }

    PlanCache(Planner planner, int member) {
        this.planner = planner;
        this.member = member;
    }

    Entry planFor(CallKey key) {
        Entry entry = latest;
        if (entry != null && entry.key.equals(key)) return entry;
        entry = entries.get(key);
        if (entry == null) {
            Plan plan = key.internal ? planner.planUnforced(key.toCall(), member) : planner.plan(key.toCall(), member);
            entry = new Entry(key.copy(), plan);
            if (entries.size() == LIMIT) entries.clear();
            entries.put(entry.key, entry);
        }
        latest = entry;
        return entry;
    }
}
