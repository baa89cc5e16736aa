package io.rankwire.internal.collective.plan.algorithm.barrier;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Place;

/** In each round, every member signals k - 1 others, and so has heard of k times as many. The radix follows the costs. */
public final class DisseminationBarrier extends Algorithm {
    private static final int MAX_RADIX = 16;

    public DisseminationBarrier() {
        super("dissemination");
    }

    @Override
    public double cost(Team team, double bytes) {
        return costAt(team, radix(team));
    }

    @Override
    public void write(Part part, Call call) {
        int radix = radix(part.team());
        for (int round = 0, heard = 1; heard < part.size(); round++, heard *= radix) {
            for (int distance = heard; distance < Math.min(part.size(), heard * radix); distance += heard) {
                part.send(round, part.ahead(distance), Place.NONE, 0);
                part.receive(round, part.ahead(-distance), Place.NONE, 0);
            }
        }
    }

    private static int radix(Team team) {
        int best = 2;
        for (int radix = 3; radix <= Math.min(MAX_RADIX, team.size()); radix++) {
            if (costAt(team, radix) < costAt(team, best)) best = radix;
        }
        return best;
    }

    private static double costAt(Team team, int radix) {
        double total = 0;
        for (int heard = 1; heard < team.size(); heard *= radix) {
            int signals = Math.min(radix, Math.ceilDiv(team.size(), heard)) - 1;
            total += team.pricing().shift(heard * ((signals + 1) / 2), signals, 0, false);
        }
        return total;
    }
}
