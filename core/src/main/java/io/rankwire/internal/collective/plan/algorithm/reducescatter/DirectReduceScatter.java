package io.rankwire.internal.collective.plan.algorithm.reducescatter;

import io.rankwire.internal.collective.plan.algorithm.Fold;
import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.schedule.Place;
import org.jspecify.annotations.Nullable;

/** Each member sends every block straight to its owner, which combines them in the canonical order. */
public final class DirectReduceScatter extends ReduceScatter {
    /** The owner holds all operands at once, so a larger vector goes in slices, a round for each. */
    private static final double SLICE_BYTES = 4 << 20;

    private static final int MAX_SLICES = 32;

    private final int maxSlices;

    /** One that does not serve a {@code whole} call is given a segment, and takes that in one round. */
    public DirectReduceScatter(boolean whole) {
        super("direct");
        maxSlices = whole ? MAX_SLICES : 1;
    }

    @Override
    public Order order(Team team) {
        return Order.CANONICAL;
    }

    @Override
    public int rounds(Team team) {
        return maxSlices;
    }

    @Override
    public int steps(Team team) {
        return maxSlices * team.size();
    }

    @Override
    public double cost(Team team, double bytes) {
        return costWith(team, bytes, team.pricing().incast(bytes / team.size() / slices(bytes)));
    }

    @Override
    public double costAlone(Team team, double bytes) {
        return costWith(team, bytes, 1);
    }

    private double costWith(Team team, double bytes, double incast) {
        int slices = slices(bytes);
        double staged = bytes * Math.max(0, team.size() - 2) / team.size();
        return slices * team.pricing().everyone(team.size() - 1, incast * bytes / team.size() / slices, true)
                + team.pricing().copy(staged) / 2;
    }

    @Override
    public void write(Part part, Place in, Split split, Place result, @Nullable Place work) {
        Place own = in.plus(split.offset(part.me()));
        if (part.size() == 1) {
            part.copy(0, result, own, split.count(0));
            return;
        }
        int[] members = new int[part.size()];
        for (int i = 0; i < members.length; i++) members[i] = i;
        int slices = slices(part.bytes(split.total()));
        Split mine = Split.even(split.count(part.me()), slices);
        Place operands = part.scratch(0);
        for (int slice = 0; slice < slices; slice++) {
            for (int distance = 1; distance < part.size(); distance++) {
                int owner = part.ahead(distance);
                Split theirs = Split.even(split.count(owner), slices);
                part.send(slice, owner, in.plus(split.offset(owner) + theirs.offset(slice)), theirs.count(slice));
            }
            long at = mine.offset(slice);
            part.reuseScratch(operands);
            Fold.receive(part, slice, members, own.plus(at), result.plus(at), mine.count(slice));
        }
    }

    private int slices(double bytes) {
        return Math.clamp((long) Math.ceil(bytes / SLICE_BYTES), 1, maxSlices);
    }
}
