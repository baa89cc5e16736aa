package io.rankwire.internal.api.comm;

import static java.util.Objects.requireNonNull;

import io.rankwire.Communicator;
import io.rankwire.Span;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.collective.check.Purpose;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.shm.ControlBlock;
import io.rankwire.internal.collective.shm.Segment;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.recovery.Agreement;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/** Makes new communicators out of one, from what each member offers. */
final class Splitter {
    /** Names grow with each generation, and only their ends tell them apart. */
    private static final int NAME_LIMIT = 80;

    /** A color, a key and an offer. */
    private static final int ENTRY_BYTES = 2 * Integer.BYTES + Offer.BYTES;

    private final Member parent;
    private final CollectiveCalls calls;
    private int children;

    /** How often each group has been made a communicator, by the topic of its agreements. */
    private final Map<Long, Integer> subsets = new HashMap<>();

    /** What a rank has set aside for a new communicator. If making that fails, it is never offered again. */
    record Offer(int contextId, int controlBlock, long firstChunk) {
        static final int BYTES = 16;

        static Offer read(ByteBuffer in) {
            return new Offer(in.getInt(), in.getInt(), in.getLong());
        }

        @SuppressWarnings("ByteBufferBackingArray") // It comes from allocate().
        byte[] writeTo(ByteBuffer out) {
            return out.putInt(contextId)
                    .putInt(controlBlock)
                    .putLong(firstChunk)
                    .array();
        }
    }

    Splitter(Member parent, CollectiveCalls calls) {
        this.parent = parent;
        this.calls = calls;
    }

    /** Takes a single allGather. */
    RankCommunicator split(String call, int color, int key) {
        try {
            return gatherOffers(call, color, key);
        } catch (Error e) {
            throw parent.engine.fail(e); // The others have, or wait for, a communicator that this rank would lack.
        }
    }

    private RankCommunicator gatherOffers(String call, int color, int key) {
        if (color < 0) throw parent.arguments.wrong(call, "the color is " + color + "; it must be from 0");
        String name;
        byte[] mine;
        parent.enter(call);
        try {
            name = call + ++children + (call.equals("split") ? "(" + color + ")" : "");
            mine = offer().writeTo(
                            ByteBuffer.allocate(ENTRY_BYTES).putInt(color).putInt(key));
        } catch (Error e) {
            throw parent.engine.fail(e);
        } finally {
            parent.engine.leave();
        }
        byte[] all = new byte[ENTRY_BYTES * parent.size];
        calls.steps(Purpose.ofChild(call), 0).exchange(Collective.ALL_GATHER, Span.of(mine), Span.of(all), null);
        ByteBuffer entries = ByteBuffer.wrap(all);
        parent.enter(call);
        try {
            return open(
                    name,
                    membersOf(color, entries),
                    member -> Offer.read(entries.position(ENTRY_BYTES * member + 2 * Integer.BYTES)));
        } catch (Error e) {
            throw parent.engine.fail(e);
        } finally {
            parent.engine.leave();
        }
    }

    /** Only the group's ranks call it, so they meet in an agreement of their own. */
    RankCommunicator subset(String call, RankGroup group) {
        int[] members = group.membersIn(parent, call);
        if (group.rank() == Communicator.NO_RANK)
            throw parent.arguments.wrong(call, "this rank is not in the group, and must not call it");
        long topic = 1;
        for (int member : members) topic = new SplittableRandom(topic + member).nextLong();
        var voters = new Context(
                parent.context.name(),
                group.rank(),
                Arrays.stream(members).map(parent.context::rankOf).toArray(),
                Arrays.stream(members).map(parent.context::idAt).toArray());
        parent.enter(call);
        try {
            String title = call + " on " + parent.context.name();
            Failure failure = parent.context.failure();
            if (failure != null) throw parent.exceptionFor(title, failure);
            int number = subsets.merge(topic, 1, Integer::sum);
            byte[] offer = offer().writeTo(ByteBuffer.allocate(Offer.BYTES));
            Map<Integer, ByteBuffer> offers =
                    parent.decide(new Agreement(parent.job.agreements, voters, topic, number, title, offer));
            for (int voter = 0; voter < members.length; voter++) {
                if (!offers.containsKey(voter))
                    throw parent.exceptionFor(title, new Failure(Failure.Kind.DIED, voters.rankOf(voter), "was lost"));
            }
            return open(
                    call + number,
                    members,
                    member -> Offer.read(requireNonNull(offers.get(voters.memberOf(parent.context.rankOf(member))))));
        } catch (Error e) {
            throw parent.engine.fail(e);
        } finally {
            parent.engine.leave();
        }
    }

    /** Call it under the lock. */
    Offer offer() {
        Segment segment = parent.job.segment;
        int id = parent.messenger.contexts().reserve();
        return segment == null
                ? new Offer(id, Segment.NONE, 0)
                : new Offer(id, segment.reserve(), segment.firstChunk());
    }

    /** Call it under the lock. {@code members} are the parent's, in their new order. */
    RankCommunicator open(String child, int[] members, IntFunction<Offer> offerOf) {
        int[] ranks = new int[members.length];
        int[] ids = new int[members.length];
        int[] numbers = new int[members.length];
        long firstChunk = 0;
        int self = 0;
        for (int i = 0; i < members.length; i++) {
            Offer offer = offerOf.apply(members[i]);
            ranks[i] = parent.context.rankOf(members[i]);
            ids[i] = offer.contextId;
            numbers[i] = offer.controlBlock;
            firstChunk = Math.max(firstChunk, offer.firstChunk);
            if (members[i] == parent.rank) self = i;
        }
        String name = parent.context.name() + "/" + child;
        if (name.length() > NAME_LIMIT) name = "..." + name.substring(name.length() - NAME_LIMIT);
        Segment segment = parent.job.segment;
        ControlBlock controlBlock = segment == null ? null : segment.open(ranks, self, numbers, firstChunk);

        return new RankCommunicator(parent.job, new Context(name, self, ranks, ids), ranks, controlBlock);
    }

    /** The parent's members with this color, by key and then by rank. */
    private int[] membersOf(int color, ByteBuffer entries) {
        long[] sortable = new long[parent.size];
        int count = 0;
        for (int member = 0; member < parent.size; member++) {
            int at = ENTRY_BYTES * member;
            if (entries.getInt(at) == color)
                sortable[count++] = (long) entries.getInt(at + Integer.BYTES) << 32 | member;
        }
        Arrays.sort(sortable, 0, count);
        int[] members = new int[count];
        for (int i = 0; i < count; i++) members[i] = (int) sortable[i];
        return members;
    }
}
