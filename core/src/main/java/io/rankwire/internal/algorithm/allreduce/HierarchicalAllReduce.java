package io.rankwire.internal.algorithm.allreduce;

import io.rankwire.internal.algorithm.Order;
import io.rankwire.internal.algorithm.Part;
import io.rankwire.internal.algorithm.Split;
import io.rankwire.internal.algorithm.Team;
import io.rankwire.internal.algorithm.Tiers;
import io.rankwire.internal.algorithm.VectorAlgorithm;
import io.rankwire.internal.algorithm.allgather.AllGather;
import io.rankwire.internal.algorithm.allgather.RingAllGather;
import io.rankwire.internal.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.algorithm.reducescatter.RingReduceScatter;
import io.rankwire.internal.schedule.Call;
import io.rankwire.internal.schedule.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A reduceScatter within each group, an allReduce along every lane, and an allGather within each group, each by the
 * quickest algorithm for it. A lane's allReduce may be hierarchical in turn: hosts, then leaf switches, then the core.
 *
 * <p>The outermost level is a pipeline. While one segment crosses the network, the next is reduced and the one before is
 * gathered.
 */
public final class HierarchicalAllReduce extends VectorAlgorithm {
    private static final int MAX_SEGMENTS = 16;
    private static final int PHASES = 3;

    private final List<ReduceScatter> reduceScatters = ReduceScatter.flat();
    private final List<AllGather> allGathers = AllGather.flat();
    private final List<VectorAlgorithm> flat = AllReduces.flat();
    private final List<VectorAlgorithm> flatOrNested = new ArrayList<>(flat);
    private final ReduceScatter ringIn = new RingReduceScatter();
    private final AllGather ringOut = new RingAllGather();
    private final VectorAlgorithm ringAcross = new BlockwiseAllReduce(ringIn, ringOut);
    private final int maxSegments;

    private record Recipe(ReduceScatter in, VectorAlgorithm across, AllGather out, int segments, double cost) {}

    public HierarchicalAllReduce() {
        this(MAX_SEGMENTS);
    }

    private HierarchicalAllReduce(int maxSegments) {
        super("hierarchical");
        this.maxSegments = maxSegments;
        flatOrNested.add(maxSegments == 1 ? this : new HierarchicalAllReduce(1));
    }

    @Override
    public Order order(Team team) {
        return team.inRankOrder() ? Order.CANONICAL : Order.ANY;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        return team.whyFlat();
    }

    @Override
    public int rounds(Team team) {
        // No reduceScatter and allGather together take longer than the slowest allReduce.
        int most = 0;
        for (VectorAlgorithm choice : flat) most = Math.max(most, choice.rounds(team));
        int segment = (team.levels() + 1) * most;
        return maxSegments == 1 ? segment : (maxSegments + PHASES) * segment;
    }

    @Override
    public double cost(Team team, double bytes) {
        return recipe(team.requireTiers(), bytes).cost();
    }

    @Override
    public void write(Part part, Place in, Place out, long count, int root) {
        Tiers tiers = part.team().requireTiers();
        Recipe recipe = recipe(tiers, part.bytes(count));
        int group = tiers.groupOf(part.me());
        int local = part.me() - tiers.start(group);
        int inRounds = recipe.in().rounds(tiers.largestGroup());
        int acrossRounds = recipe.across().rounds(tiers.lane(0));
        int stage = Math.max(acrossRounds, inRounds + recipe.out().rounds(tiers.largestGroup()));
        int acrossStart = recipe.segments() == 1 ? inRounds : stage;
        int outStart = inRounds + (recipe.segments() == 1 ? acrossRounds : 2 * stage);

        Split segments = Split.even(count, recipe.segments());
        for (int segment = 0; segment < recipe.segments(); segment++) {
            Part now = part.after(segment * stage);
            Part within = now.in(tiers.group(group), local);
            Split shares = Split.even(segments.count(segment), tiers.lanes());
            Place result = out.plus(segments.offset(segment));
            Place share = result.plus(shares.offset(local));
            recipe.in().write(within, in.plus(segments.offset(segment)), shares, share, result);
            if (local < tiers.lanes()) {
                Part lane = now.after(acrossStart).in(tiers.lane(local), group);
                recipe.across().write(lane, share, share, shares.count(local), 0);
            }
            recipe.out().write(within.after(outStart), share, result, shares);
            part.keepScratch();
        }
    }

    private Recipe recipe(Tiers tiers, double bytes) {
        Team group = tiers.largestGroup();
        List<VectorAlgorithm> choices = tiers.lanesHaveTiers() ? flatOrNested : flat;
        Recipe best = null;
        for (int segments = 1; segments <= maxSegments; segments *= 2) {
            double segment = bytes / segments;
            ReduceScatter in = cheapest(reduceScatters, group, segment);
            VectorAlgorithm across = cheapest(choices, tiers.lane(0), segment / tiers.lanes());
            Recipe next = priced(tiers, segment, segments, in, across, cheapest(allGathers, group, segment));
            if (segments > 1 && !group.inRankOrder()) {
                // Rings may be slower on their own, but their rounds are all alike and so overlap best.
                Recipe rings = priced(tiers, segment, segments, ringIn, ringAcross, ringOut);
                if (rings.cost() < next.cost()) next = rings;
            }
            if (best != null && next.cost() >= best.cost()) return best;
            best = next;
        }
        return Objects.requireNonNull(best);
    }

    private static Recipe priced(
            Tiers tiers, double segment, int segments, ReduceScatter in, VectorAlgorithm across, AllGather out) {
        Team group = tiers.largestGroup();
        Team lane = tiers.lane(0);
        double skew = (double) group.size() / tiers.lanes();
        double within = in.cost(group, segment * in.skewPenalty(group, skew))
                + out.cost(group, segment * out.skewPenalty(group, skew));
        double between = across.cost(lane, segment / tiers.lanes());

        // A member's rounds end together, so work is hidden only in the rounds that both kinds of phase use.
        int withinRounds = in.rounds(group) + out.rounds(group);
        int acrossRounds = across.rounds(lane);
        double hidden = Math.min(withinRounds, acrossRounds) * Math.min(within / withinRounds, between / acrossRounds);
        // Without a core to spare, or with both phases on the network, they would only slow each other.
        if (group.pricing().turn() > 0 || group.pricing().mostOnAHost() < group.size()) hidden = 0;
        return new Recipe(in, across, out, segments, segments * (within + between) - (segments - 1) * hidden);
    }
}
