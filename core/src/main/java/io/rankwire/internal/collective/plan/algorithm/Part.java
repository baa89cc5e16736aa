package io.rankwire.internal.collective.plan.algorithm;

import static io.rankwire.internal.collective.plan.schedule.Place.NONE;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.collective.plan.schedule.Place;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.plan.schedule.Step.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Where an algorithm writes one member's steps. Peers are indices in the team, and rounds count from the start of the
 * part, so an algorithm does not know whether it is a whole collective or one phase of another.
 */
public final class Part {
    public static final Place INPUT = new Place(Place.Buffer.INPUT, 0);
    public static final Place OUTPUT = new Place(Place.Buffer.OUTPUT, 0);

    private final Script script;
    private final Team team;
    private final int me;
    private final int firstRound;
    private final int satisfied;

    Part(Script script, Team team, int me, int firstRound) {
        this(script, team, me, firstRound, -1);
    }

    private Part(Script script, Team team, int me, int firstRound, int satisfied) {
        this.script = script;
        this.team = team;
        this.me = me;
        this.firstRound = firstRound;
        this.satisfied = satisfied;
    }

    /** The same member, starting later. */
    public Part after(int rounds) {
        return new Part(script, team, me, firstRound + rounds, satisfied);
    }

    /** This rank as a member of another team. */
    public Part in(Team other, int index) {
        return new Part(script, other, index, firstRound);
    }

    /** Leaves out all messages to a member that has the data already. */
    public Part sparing(int member) {
        return new Part(script, team, me, firstRound, member);
    }

    public Team team() {
        return team;
    }

    public int size() {
        return team.size();
    }

    public int me() {
        return me;
    }

    /** The member {@code distance} further round the ring, which may be negative. */
    public int ahead(int distance) {
        return Math.floorMod(me + distance, team.size());
    }

    public double bytes(long count) {
        return (double) count * script.unitBytes;
    }

    public Place scratch(long count) {
        var place = new Place(Place.Buffer.SCRATCH, script.nextScratch);
        script.nextScratch += count;
        script.scratchEnd = Math.max(script.scratchEnd, script.nextScratch);
        return place;
    }

    /** Hands out scratch from {@code mark} again, which {@code scratch(0)} gave. Its earlier users must be done. */
    public void reuseScratch(Place mark) {
        script.nextScratch = mark.offset();
    }

    /** Takes back all offers of reuse, for a phase that will run at the same time as those written so far. */
    public void keepScratch() {
        script.nextScratch = script.scratchEnd;
    }

    public void send(int round, int to, Place data, long count) {
        if (to != satisfied) transfer(round, Kind.SEND, to, count, NONE, data, NONE);
    }

    public void receive(int round, int from, Place target, long count) {
        if (me != satisfied) transfer(round, Kind.RECEIVE, from, count, target, NONE, NONE);
    }

    /** Combines a message with {@code mine}, with the operand of the lower member on the left. */
    public void combine(int round, int from, Place target, Place mine, long count) {
        if (from < me) transfer(round, Kind.RECEIVE_AS_LEFT, from, count, target, NONE, mine);
        else transfer(round, Kind.RECEIVE_AS_RIGHT, from, count, target, mine, NONE);
    }

    public void copy(int round, Place target, Place source, long count) {
        if (count > 0 && !same(target, source)) {
            script.add(firstRound + round, new Step(Kind.COPY, -1, count, target, source, NONE));
        }
    }

    public void reduce(int round, Place target, Place left, Place right, long count) {
        if (count > 0) script.add(firstRound + round, new Step(Kind.REDUCE, -1, count, target, left, right));
    }

    /**
     * Whether the team can take a group step. This may differ between hosts and between runs, so it must change neither
     * the order of a reduction nor the rounds of other teams.
     */
    public boolean takesGroupSteps() {
        return team.sharesMemory() && script.controlBlocks && script.unitBytes <= GroupStep.MAX_UNIT_BYTES;
    }

    /** A group step on whole vectors. */
    public void groupStep(int round, Collective pattern, Place in, Place out, long count, int root) {
        var step =
                new GroupStep(pattern, team.memoryGroup(), me, root, in, out, count, null, null, count, false, false);
        script.add(firstRound + round, Step.of(step));
    }

    /**
     * A group step between one buffer of all blocks and one of this member's own, or in an allToAll between two of all.
     *
     * @param inBlocks null unless {@code in} holds all blocks on this member
     * @param longest or {@link GroupStep#UNKNOWN}
     */
    public void groupStep(
            int round,
            Collective pattern,
            Place in,
            @Nullable Split inBlocks,
            Place out,
            @Nullable Split outBlocks,
            long own,
            long longest,
            int root,
            boolean inPlace) {
        var step = new GroupStep(
                pattern,
                team.memoryGroup(),
                me,
                root,
                in,
                out,
                own,
                partition(inBlocks),
                partition(outBlocks),
                longest,
                inPlace,
                me == satisfied);
        script.add(firstRound + round, Step.of(step));
    }

    /** Spares a new JVM the linking of a record's {@code equals}, which takes milliseconds. */
    public static boolean same(Place a, Place b) {
        return a.buffer() == b.buffer() && a.offset() == b.offset();
    }

    private @Nullable Partition partition(@Nullable Split split) {
        if (split == null) return null;
        long[] counts = new long[size()];
        long[] offsets = new long[size()];
        for (int member = 0; member < counts.length; member++) {
            counts[member] = split.count(member);
            offsets[member] = split.offset(member);
        }
        return new Partition(counts, offsets);
    }

    private void transfer(int round, Kind kind, int peer, long count, Place target, Place left, Place right) {
        // An empty message has no place, which might otherwise lie past the end of a buffer.
        Step step = count == 0
                ? new Step(kind == Kind.SEND ? kind : Kind.RECEIVE, team.rank(peer), 0, NONE, NONE, NONE)
                : new Step(kind, team.rank(peer), count, target, left, right);
        script.add(firstRound + round, step);
    }
}
