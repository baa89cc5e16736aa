package io.rankwire.internal.collective.plan.algorithm.group;

import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allreduce.AllReduces;
import io.rankwire.internal.collective.plan.algorithm.rooted.Rooted;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.ArrayList;
import java.util.List;

/** A bcast, reduce or allReduce in shared memory. */
public final class GroupVector extends VectorAlgorithm {
    public static final String NAME = "shared-memory";

    private final Collective pattern;

    public GroupVector(Collective pattern) {
        super(NAME);
        this.pattern = pattern;
    }

    @Override
    public int rounds(Team team) {
        int most = 2;
        for (VectorAlgorithm standIn : standIns()) most = Math.max(most, standIn.rounds(team));
        return most;
    }

    @Override
    public double cost(Team team, double bytes) {
        double whole = team.pricing().groupStep(pattern, bytes);
        return pattern == Collective.REDUCE ? Math.min(whole, costInShares(team, bytes)) : whole;
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Team team = part.team();
        double bytes = part.bytes(count);
        if (!part.takesGroupSteps()) {
            List<VectorAlgorithm> canonical = new ArrayList<>();
            for (VectorAlgorithm standIn : standIns()) {
                if (standIn.order(team) == Order.CANONICAL) canonical.add(standIn);
            }
            cheapest(canonical, team, bytes).write(part, in, out, count, root);
        } else if (pattern == Collective.REDUCE
                && costInShares(team, bytes) < team.pricing().groupStep(pattern, bytes)) {
            Split shares = Split.even(count, part.size());
            Place share = out.plus(shares.offset(part.me()));
            new GroupReduceScatter().write(part, in, shares, share, out);
            GroupBlocks.write(part.after(1), Collective.GATHER, share, out, shares, root);
        } else {
            part.groupStep(0, pattern, in, out, count, root);
        }
    }

    /** A reduce in which every member reduces a share, and the root only collects them. */
    private static double costInShares(Team team, double bytes) {
        return team.pricing().groupStep(Collective.REDUCE_SCATTER, bytes)
                + team.pricing().groupStep(Collective.GATHER, bytes);
    }

    private List<VectorAlgorithm> standIns() {
        return switch (pattern) {
            case BCAST -> Rooted.bcasts(false);
            case REDUCE -> Rooted.reduces(false);
            default -> AllReduces.flat(false);
        };
    }
}
