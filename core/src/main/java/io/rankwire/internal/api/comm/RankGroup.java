package io.rankwire.internal.api.comm;

import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.rank.Rank;
import io.rankwire.internal.api.span.Arguments;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.agrona.collections.Int2IntHashMap;
import org.jspecify.annotations.Nullable;

/** Some ranks of one job, in an order. */
public final class RankGroup implements Group {
    final Rank job;

    /** The processes, by member: see {@link Rank.Owner#processOf}. */
    final int[] ranks;

    private final Int2IntHashMap membersByRank = new Int2IntHashMap(Communicator.NO_RANK);

    private RankGroup(Rank job, int[] ranks) {
        this.job = job;
        this.ranks = ranks;
        for (int member = 0; member < ranks.length; member++) membersByRank.put(ranks[member], member);
    }

    static RankGroup of(Rank job, int[] ranksOfCohort) {
        int[] processes = new int[ranksOfCohort.length];
        for (int i = 0; i < processes.length; i++) processes[i] = job.owner.processOf(ranksOfCohort[i]);
        return new RankGroup(job, processes);
    }

    /** A group that a call of {@code job} was given. */
    static RankGroup checked(@Nullable Group group, Rank job) {
        var checked = (RankGroup) Arguments.required(group, "group");
        if (!checked.job.owner.job().equals(job.owner.job()))
            throw new IllegalArgumentException("the group is of another job or rank");
        return checked;
    }

    /** Where its ranks are in a communicator. */
    int[] membersIn(Member communicator, String call) {
        int[] members = Arrays.stream(ranks)
                .map(communicator.job.owner::rankOf)
                .map(rank -> rank < 0 ? rank : communicator.context.memberOf(rank))
                .toArray();
        for (int i = 0; i < members.length; i++) {
            if (members[i] < 0) throw communicator.arguments.wrong(call, "rank " + i + " of the group is not in it");
        }
        return members;
    }

    @Override
    public int size() {
        return ranks.length;
    }

    @Override
    public int rank() {
        return membersByRank.get(job.owner.processOf(job.id()));
    }

    @Override
    public int translate(int rank, Group other) {
        RankGroup target = checked(other, job);
        if (rank == Communicator.NO_RANK) return rank;
        return target.membersByRank.get(rankOf("translate", rank));
    }

    @Override
    public RankGroup select(int... members) {
        var chosen = new RankGroup(
                job,
                Arrays.stream(members).map(member -> rankOf("select", member)).toArray());
        if (chosen.membersByRank.size() < members.length) {
            throw new IllegalArgumentException("select on " + this + ": a rank is named twice");
        }
        return chosen;
    }

    @Override
    public Group without(int... members) {
        return difference(new RankGroup(
                job,
                Arrays.stream(members).map(member -> rankOf("without", member)).toArray()));
    }

    @Override
    public RankGroup union(Group other) {
        int[] more = checked(other, job).difference(this).ranks;
        return new RankGroup(
                job, IntStream.concat(Arrays.stream(ranks), Arrays.stream(more)).toArray());
    }

    @Override
    public RankGroup intersection(Group other) {
        return filter(checked(other, job), true);
    }

    @Override
    public RankGroup difference(Group other) {
        return filter(checked(other, job), false);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RankGroup that
                && job.owner.job().equals(that.job.owner.job())
                && Arrays.equals(ranks, that.ranks);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(ranks);
    }

    @Override
    public String toString() {
        return "Group[" + ranks.length + " ranks]";
    }

    private RankGroup filter(RankGroup other, boolean inOther) {
        return new RankGroup(
                job,
                Arrays.stream(ranks)
                        .filter(rank -> other.membersByRank.containsKey(rank) == inOther)
                        .toArray());
    }

    private int rankOf(String call, int member) {
        if (member < 0 || member >= ranks.length) {
            throw new IllegalArgumentException(call + " on " + this + ": there is no rank " + member);
        }
        return ranks[member];
    }
}
