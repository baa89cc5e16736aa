package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.Order;
import io.rankwire.internal.collective.plan.algorithm.Part;
import io.rankwire.internal.collective.plan.algorithm.Team;
import io.rankwire.internal.collective.plan.algorithm.group.GroupAllGather;
import io.rankwire.internal.collective.plan.algorithm.group.GroupPairs;
import io.rankwire.internal.collective.plan.algorithm.group.GroupReduceScatter;
import io.rankwire.internal.collective.plan.algorithm.group.GroupVector;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.collective.plan.schedule.Place;
import io.rankwire.internal.topology.Seat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole call on one host by group steps: a single one if the ranks are one group, and otherwise a tree of them. */
public final class SharedMemory extends Algorithm {
    public static final String NAME = GroupVector.NAME;

    /** From this size the kernel copies a message in native memory once, where a group step copies it in and out. */
    private static final long SINGLE_COPY_BYTES = (64 << 10) + 1;

    private final Collective collective;

    public SharedMemory(Collective collective) {
        super(NAME);
        this.collective = collective;
    }

    public static boolean covers(Collective collective) {
        return collective != Collective.SCAN && collective != Collective.EXCLUSIVE_SCAN;
    }

    /** Whether a single group step beats all messages at any size. A root that does the work alone may lose to a tree. */
    public static boolean isUnrivalled(Collective collective, Seat.Sharing sharing) {
        if (sharing == Seat.Sharing.HEAP) return covers(collective);
        return covers(collective)
                && collective != Collective.REDUCE
                && collective != Collective.GATHER
                && collective != Collective.SCATTER;
    }

    /** Whether only the root, or nobody, knows the sizes of all blocks. */
    public static boolean exchangesCounts(Call call) {
        return call.uneven() && isPairwise(call.collective());
    }

    /** Whether it runs on the ranks as they are numbered. Only a tree gains from their nearness. */
    public boolean isSingleStep(int ranks) {
        return ranks <= MemoryGroup.MAX_MEMBERS || collective == Collective.ALL_TO_ALL;
    }

    @Override
    public Order order(Team team) {
        return isSingleStep(team.size()) || team.inRankOrder() ? Order.CANONICAL : Order.ANY;
    }

    @Override
    public @Nullable String refusal(Team team, Call call) {
        if (!team.sharesMemory()) return "it needs all ranks on one host, 2 to 512 of them, sharing memory";
        if (team.size() > MemoryGroup.MAX_PAIRWISE_MEMBERS && collective == Collective.ALL_TO_ALL)
            return "each rank reads every other's chunks, so it takes at most 128";
        if (isSingleStep(team.size())) return null;
        return exchangesCounts(call) ? "in a tree of groups, it needs counts that all ranks know" : team.whyFlat();
    }

    /**
     * Why it should not serve a call unless it is forced; null if it may. Whether a rank's memory is native is known to
     * that rank alone, so the size has to decide. From the heap, such messages take about as long as the group step.
     *
     * <p>An allToAll whose ranks take turns on the cores is the exception. A message from the heap moves only while both its ends
     * run: 16 ranks on 2 cores took twice as long as by the group step for blocks of 200 KiB, and native memory gained a tenth.
     */
    public @Nullable String reservation(Team team, Call call) {
        boolean oneReader = isPairwise(collective)
                || (team.size() == 2 && (collective == Collective.BCAST || collective == Collective.ALL_GATHER));
        if (!oneReader || team.placement().seat(0).sharing() != Seat.Sharing.SINGLE_COPY) return null;
        if (exchangesCounts(call)) return "blocks of unknown size go as messages, which the kernel can copy once";
        if (collective == Collective.ALL_TO_ALL
                && team.size() <= MemoryGroup.MAX_MEMBERS
                && team.placement().crowding(team.rank(0)) > 1) return null;
        Partition blocks = call.outputBlocks();
        long longest = blocks == null ? call.count() : Math.max(blocks.count(0), blocks.count(1));
        return longest * call.unitBytes() < SINGLE_COPY_BYTES
                ? null
                : "long blocks with one reader go as messages, which the kernel can copy once";
    }

    @Override
    public double cost(Team team, double bytes) {
        return way(team, bytes).cost(team, bytes);
    }

    @Override
    public double skewPenalty(Team team, double skew) {
        return isSingleStep(team.size()) ? 1 : skew;
    }

    @Override
    public void write(Part part, Call call) {
        if (collective == Collective.BARRIER && isSingleStep(part.size()) && part.takesGroupSteps())
            part.groupStep(0, collective, Place.NONE, Place.NONE, 0, 0);
        else way(part.team(), part.bytes(call.count())).write(part, call);
    }

    /** {@code bytes} matters only to the collectives of whole vectors. */
    private Algorithm way(Team team, double bytes) {
        if (isSingleStep(team.size())) {
            return switch (collective) {
                case BARRIER -> new GroupVector(Collective.ALL_REDUCE);
                case BCAST, REDUCE, ALL_REDUCE -> new GroupVector(collective);
                case ALL_GATHER -> new GroupAllGather();
                case REDUCE_SCATTER -> new GroupReduceScatter();
                default -> new GroupPairs(collective);
            };
        }
        return switch (collective) {
            case BARRIER -> new LeaderAllReduce();
            case ALL_REDUCE -> cheapest(List.of(new LeaderAllReduce(), new Hierarchical(collective)), team, bytes);
            case BCAST, REDUCE ->
                cheapest(List.of(new LeaderRooted(collective), new Hierarchical(collective)), team, bytes);
            case GATHER, SCATTER -> new LeaderBlocks(collective);
            default -> new Hierarchical(collective);
        };
    }

    private static boolean isPairwise(Collective collective) {
        return collective == Collective.ALL_TO_ALL
                || collective == Collective.GATHER
                || collective == Collective.SCATTER;
    }
}
