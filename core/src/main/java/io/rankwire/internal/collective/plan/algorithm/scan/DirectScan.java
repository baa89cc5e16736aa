package io.rankwire.internal.collective.plan.algorithm.scan;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;

/** Each member collects one block from everyone, works out all its prefixes in the canonical order, and hands them out. */
public final class DirectScan extends Algorithm {
    public DirectScan() {
        super("direct");
    }

    @Override
    public boolean needsRankOrder() {
        return true;
    }

    @Override
    public double cost(Team team, double bytes) {
        return 2 * team.pricing().everyone(team.size() - 1, bytes / team.size(), false)
                + team.pricing().reduce((bytes + team.size() * Pricing.LOCAL_STEP_BYTES) * ceilLog2(team.size()) / 2);
    }

    @Override
    public void write(Part part, Call call) {
        int size = part.size();
        int me = part.me();
        Split split = Split.even(call.count(), size);
        long count = split.count(me);
        Place prefixes = part.scratch(size * count);
        int lag = call.collective() == Collective.SCAN ? 0 : 1;
        for (int distance = 1; distance < size; distance++) {
            int to = part.ahead(distance);
            int from = part.ahead(-distance);
            part.send(0, to, Part.INPUT.plus(split.offset(to)), split.count(to));
            part.receive(0, from, prefixes.plus(from * count), count);
        }
        part.copy(0, prefixes.plus(me * count), Part.INPUT.plus(split.offset(me)), count);
        for (int run = 1; run < size; run *= 2) {
            for (int member = run; member < size - lag; member = (member + 1) | run) {
                Place prefix = prefixes.plus(member * count);
                part.reduce(1, prefix, prefixes.plus(((member & -run) - 1) * count), prefix, count);
            }
        }
        for (int distance = 1; distance < size; distance++) {
            int to = part.ahead(distance);
            int from = part.ahead(-distance);
            if (to >= lag) part.send(1, to, prefixes.plus((to - lag) * count), count);
            if (me >= lag) part.receive(1, from, Part.OUTPUT.plus(split.offset(from)), split.count(from));
        }
        if (me >= lag) part.copy(1, Part.OUTPUT.plus(split.offset(me)), prefixes.plus((me - lag) * count), count);
    }
}
