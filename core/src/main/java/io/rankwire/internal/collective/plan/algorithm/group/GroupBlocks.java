package io.rankwire.internal.collective.plan.algorithm.group;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;

/** A gather or scatter in one round, of blocks whose counts all members know: a group step if it can be, or else messages. */
public final class GroupBlocks {
    private GroupBlocks() {}

    public static double cost(Team team, Collective pattern, double bytes) {
        return team.isOneGroup()
                ? team.pricing().groupStep(pattern, bytes)
                : team.pricing().fan(1, team.size() - 1, bytes / team.size(), false);
    }

    /**
     * Writes this member's steps.
     *
     * @param own this member's block, which on the root may already be at its place in {@code all}
     * @param all used on the root alone
     */
    public static void write(Part part, Collective pattern, Place own, Place all, Split split, int root) {
        boolean gathers = pattern == Collective.GATHER;
        int me = part.me();
        Place ownInAll = all.plus(split.offset(me));
        if (part.team().isOneGroup() && part.takesGroupSteps()) {
            Split held = me == root ? split : null;
            boolean inPlace = me == root && Part.same(own, ownInAll);
            if (gathers)
                part.groupStep(0, pattern, own, null, all, held, split.count(me), split.largest(), root, inPlace);
            else part.groupStep(0, pattern, all, held, own, null, split.count(me), split.largest(), root, inPlace);
        } else if (me != root) {
            if (gathers) part.send(0, root, own, split.count(me));
            else part.receive(0, root, own, split.count(me));
        } else {
            for (int distance = 1; distance < part.size(); distance++) {
                int peer = part.ahead(distance);
                if (gathers) part.receive(0, peer, all.plus(split.offset(peer)), split.count(peer));
                else part.send(0, peer, all.plus(split.offset(peer)), split.count(peer));
            }
            part.copy(0, gathers ? ownInAll : own, gathers ? own : ownInAll, split.count(me));
        }
    }
}
