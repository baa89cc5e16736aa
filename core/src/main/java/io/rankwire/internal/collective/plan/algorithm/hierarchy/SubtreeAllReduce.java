package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Pipeline;
import io.rankwire.internal.collective.plan.algorithm.Pricing;
import io.rankwire.internal.collective.plan.algorithm.Split;
import io.rankwire.internal.collective.plan.algorithm.Stage;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.Tiers;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allgather.AllGather;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A canonical allReduce for hosts whose bounds cut the canonical order, as with 6 or 48 ranks each. A host cannot reduce
 * to one vector then, but to a few: one for each subtree that it holds whole. Each of its members does that for a share,
 * and sends the results straight to their owners in its lane. The way back needs no order.
 */
public final class SubtreeAllReduce extends VectorAlgorithm {
    private final List<AllGather> allGathers = AllGather.flat();

    private record Phases(AllGather across, AllGather within, int segments, double nanos) {}

    public SubtreeAllReduce() {
        super("subtrees");
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        if (!team.inRankOrder()) return "it is only for reductions that must keep rank order";
        return team.unordered().whyFlat();
    }

    @Override
    public int rounds(Team team) {
        return 2 + 2 * team.size() + Pipeline.MAX_SEGMENTS;
    }

    @Override
    public double cost(Team team, double bytes) {
        return phases(team, bytes).nanos();
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Phases phases = phases(part.team(), part.bytes(count));
        Tiers tiers = part.team().unordered().requireTiers();
        int group = tiers.groupOf(part.me());
        int local = part.me() - tiers.start(group);
        Split segments = Split.even(count, phases.segments());
        for (int segment = 0; segment < phases.segments(); segment++) {
            Part now = part.after(segment);
            Split shares = Split.even(segments.count(segment), tiers.lanes());
            Place result = out.plus(segments.offset(segment));
            Place share = result.plus(shares.offset(local));
            List<Place> partials = reduceWithin(now, tiers, in.plus(segments.offset(segment)), shares);
            if (local < tiers.lanes()) {
                Split blocks = Split.even(shares.count(local), tiers.groups());
                Place own = reduceAcross(now.after(1), tiers, partials, blocks);
                phases.across().write(now.after(2).in(tiers.lane(local), group), own, share, blocks);
            }
            Part last = now.after(2 + phases.across().rounds(tiers.lane(0)));
            phases.within().write(last.in(tiers.group(group), local), share, result, shares);
        }
    }

    /** Returns this member's share of the result of each subtree in its group. */
    private static List<Place> reduceWithin(Part part, Tiers tiers, Place in, Split shares) {
        int group = tiers.groupOf(part.me());
        int start = tiers.start(group);
        int local = part.me() - start;
        for (int i = 1; i <= tiers.lanes(); i++) {
            int lane = (local + i) % tiers.lanes();
            if (lane != local) part.send(0, start + lane, in.plus(shares.offset(lane)), shares.count(lane));
        }
        if (local >= tiers.lanes()) return List.of();
        var operands = new Subtrees();
        for (int member = start; member < tiers.start(group + 1); member++) {
            boolean arrives = member != part.me();
            Place place = arrives ? part.scratch(shares.count(local)) : in.plus(shares.offset(local));
            if (arrives) part.receive(0, member, place, shares.count(local));
            operands.add(member, member + 1, place, arrives);
        }
        int[] bounds = bounds(tiers, group);
        List<Place> partials = new ArrayList<>();
        for (int i = 1; i < bounds.length; i++) {
            partials.add(operands.combine(part, 1, bounds[i - 1], bounds[i], shares.count(local)));
        }
        return partials;
    }

    /** Returns this member's block of its lane's result. */
    private static Place reduceAcross(Part part, Tiers tiers, List<Place> partials, Split blocks) {
        int group = tiers.groupOf(part.me());
        int local = part.me() - tiers.start(group);
        var operands = new Subtrees();
        for (int distance = 0; distance < tiers.groups(); distance++) {
            int to = (group + distance) % tiers.groups();
            for (int i = 0; distance > 0 && i < partials.size(); i++) {
                part.send(0, tiers.start(to) + local, partials.get(i).plus(blocks.offset(to)), blocks.count(to));
            }
            int from = Math.floorMod(group - distance, tiers.groups());
            int[] bounds = bounds(tiers, from);
            for (int i = 1; i < bounds.length; i++) {
                Place place = distance > 0
                        ? part.scratch(blocks.count(group))
                        : partials.get(i - 1).plus(blocks.offset(group));
                if (distance > 0) part.receive(0, tiers.start(from) + local, place, blocks.count(group));
                operands.add(bounds[i - 1], bounds[i], place, place.buffer() == Place.Buffer.SCRATCH);
            }
        }
        return operands.combine(part, 1, 0, part.size(), blocks.count(group));
    }

    private static int[] bounds(Tiers tiers, int group) {
        return Subtrees.bounds(tiers.start(group), tiers.start(group + 1), tiers.start(tiers.groups()));
    }

    private Phases phases(Team team, double bytes) {
        Tiers tiers = team.unordered().requireTiers();
        Team group = tiers.largestGroup();
        Team lane = tiers.lane(0);
        int subtrees = 0;
        for (int i = 0; i < tiers.groups(); i++) subtrees = Math.max(subtrees, bounds(tiers, i).length - 1);
        double skew = (double) group.size() / tiers.lanes();
        int most = Recipe.mostSegments(tiers, bytes, group.size() + subtrees * lane.size());
        Phases best = null;
        for (int segments = 1; segments <= most; segments *= 2) {
            double segment = bytes / segments;
            double share = segment / tiers.lanes();
            AllGather across = cheapest(allGathers, lane, share);
            AllGather within = cheapest(allGathers, group, segment, skew);
            double withinNs = directNs(group, 1, share) + within.cost(group, segment, skew);
            double acrossNs = directNs(lane, subtrees, share / lane.size()) + across.cost(lane, share);
            double nanos = Recipe.nanos(
                    segments,
                    new Stage(1 + within.rounds(group), withinNs),
                    new Stage(1 + across.rounds(lane), acrossNs));
            if (best == null || nanos < best.nanos()) best = new Phases(across, within, segments, nanos);
        }
        return Objects.requireNonNull(best);
    }

    /** Every member sends some messages to each of the others, and then combines those that it got. */
    private static double directNs(Team team, int each, double bytes) {
        Pricing pricing = team.pricing();
        int messages = each * (team.size() - 1);
        return pricing.everyone(messages, bytes * pricing.incast(bytes), false)
                + pricing.reduce(messages * (bytes + Pricing.LOCAL_STEP_BYTES));
    }
}
