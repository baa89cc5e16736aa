package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.transport.Sibling;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A step among ranks of one JVM, in which each member works straight on the others' memory. The chunks only synchronise.
 *
 * <p>Chunk 0 says whether a member has put its {@link Operands} on show. If any has not, because no other thread may touch
 * them, the step goes through shared memory after all. Otherwise each member does its share, and chunk 1 says that it has.
 * Nobody writes what another reads or writes, and the results have the bits of the staged way.
 */
final class DirectExchange extends Exchange {
    /** What a member reads in one visit, in all. The owners cannot give up their memory meanwhile. */
    private static final long VISIT_BYTES = 1 << 20;

    /** A result is handed out while it is in the first-level cache. */
    private static final long RESULT_BYTES = 16 << 10;

    private final Fold fold;
    private final Sibling[] siblings;
    private final int[] controlBlocks;
    private final int visitor;

    /** During a visit: each member's operands. */
    private final Operands[] members;

    private boolean showing;
    private boolean working;
    private long piece;
    private long position;
    private long end;

    /** The member whose operands it could not reach in its last visit, or {@link Channel#NOBODY}. */
    int absentee = Channel.NOBODY;

    DirectExchange(Channel channel, Operands data, Fold fold, Sibling[] siblings) {
        super(channel, data);
        this.fold = fold;
        this.siblings = siblings;
        this.visitor = channel.block.segment.self;
        this.members = new Operands[size];
        this.controlBlocks = new int[size];
        for (int member = 0; member < size; member++)
            controlBlocks[member] = channel.block.numberOf(channel.group.rank(member));
    }

    /**
     * Whether a step is long enough to pay for the second synchronisation. A member that only gives need not wait for its
     * readers in the staged way, and keeps that for as much as an eager message holds. On a Zen 3, with the input rewritten
     * before each call, an allReduce of 2 ranks takes 1.25 times as long this way at 4 KiB, and breaks even at 16 KiB.
     */
    static boolean pays(Collective pattern, long longestBytes, int size) {
        boolean amongAll = pattern == Collective.ALL_REDUCE
                || pattern == Collective.ALL_GATHER
                || pattern == Collective.ALL_TO_ALL
                || pattern == Collective.REDUCE_SCATTER;
        return amongAll ? longestBytes * size > GroupStep.WHOLE_VECTOR_BYTES : longestBytes > GroupStep.CHUNK_BYTES / 2;
    }

    /** Whether chunk 0 has shown that the step must be staged. */
    boolean wasDeclined() {
        return chunks == 1;
    }

    @Override
    void prepare(int chunkBytes) {
        chunks = 2;
        inline = true;
        flowAmongAll();
    }

    @Override
    long postable(long consumed) {
        return consumed == 0 || working ? 1 : 2;
    }

    @Override
    void fill(long index, long address) {
        if (index > 0) return;
        // In place, an allToAll overwrites blocks that their readers have yet to fetch.
        showing = data.mayBeShown() && !(data.step.inPlace() && data.step.pattern() == Collective.ALL_TO_ALL);
        if (showing) siblings[self].show(controlBlocks[self], data);
        Raw.putLong(address, showing ? 1 : 0);
    }

    @Override
    void consume(long index, long chunk) {
        boolean all = index == 0;
        for (int member = 0; all && member < size; member++) all = Raw.getLong(channel.inline(member, chunk)) != 0;
        if (all) {
            beginShare();
            return;
        }
        if (index == 0) chunks = 1;
        showing = false;
        siblings[self].hide(controlBlocks[self]);
    }

    /** Ends the step before its time. On return no member touches this one's memory. */
    void withdraw() {
        if (showing) siblings[self].withdraw(controlBlocks[self]);
        showing = false;
        working = false;
        absentee = Channel.NOBODY;
    }

    /** Does a piece of this member's share. Returns false if it has none to do, or if there is an {@link #absentee}. */
    boolean work() {
        if (!working) return false;
        int entered = 0;
        try {
            for (; entered < size; entered++) {
                absentee = entered;
                if (!siblings[entered].enter(visitor)) return false;
                if (!(siblings[entered].shown(controlBlocks[entered]) instanceof Operands shown)) {
                    entered++;
                    return false;
                }
                members[entered] = shown;
            }
            absentee = Channel.NOBODY;
            long bytes = Math.min(piece, end - position);
            if (bytes > 0) visit(position, bytes);
            position += bytes;
            working = position < end;
            return true;
        } finally {
            while (entered > 0) siblings[--entered].leave(visitor);
            Arrays.fill(members, data);
            fold.forgetMemory();
        }
    }

    /** Its share is a slice of a vector that all reduce, and otherwise the same stretch of each block that it moves. */
    private void beginShare() {
        Collective pattern = data.step.pattern();
        position = 0;
        end = data.longestBytes;
        if (pattern == Collective.ALL_REDUCE || pattern == Collective.REDUCE) {
            position = sliceStart(self);
            end = sliceStart(self + 1);
        }
        piece = Fold.wholeUnits(Math.max(RESULT_BYTES, VISIT_BYTES / size), data.unitBytes);
        working = true;
    }

    private long sliceStart(int member) {
        if (member == size) return data.longestBytes;
        return Fold.wholeUnits(data.longestBytes / size, data.unitBytes) * member;
    }

    private void visit(long from, long bytes) {
        GroupStep step = data.step;
        switch (step.pattern()) {
            case ALL_REDUCE -> allReduce(from, bytes);
            case REDUCE -> reduce(members[step.root()], from, bytes);
            case REDUCE_SCATTER -> {
                long length = Math.min(bytes, step.count() * data.unitBytes - from);
                if (length > 0) reduce(data, from, length);
            }
            case BCAST -> bcast(from, bytes);
            case GATHER -> move(self, step.root(), from, bytes);
            case SCATTER -> move(step.root(), self, from, bytes);
            default -> {
                // Each starts with another member, so that they do not all read the same memory at once.
                for (int i = 0; i < size && !step.spared(); i++) move((self + i) % size, self, from, bytes);
            }
        }
    }

    private void allReduce(long from, long bytes) {
        long block = Fold.wholeUnits(RESULT_BYTES, data.unitBytes);
        for (long at = from; at < from + bytes; at += block) {
            long length = Math.min(block, from + bytes - at);
            reduce(data, at, length);
            for (int member = 0; member < size; member++) {
                Operands to = members[member];
                if (member != self)
                    Regions.copyPlain(data.output, data.outputOffset + at, to.output, to.outputOffset + at, length);
            }
        }
    }

    /** Where inputs are divided, the operands are their blocks for this member. */
    private void reduce(Operands target, long at, long bytes) {
        for (int member = 0; member < size; member++) {
            Operands from = members[member];

            fold.set(member, from.input, from.inputOffset + blockOf(from.step.inputBlocks(), self) + at);
        }
        fold.run(target.output, target.outputOffset + at, bytes);
    }

    /** The root copies the first slice for everyone, and each of the others the rest for itself. */
    private void bcast(long from, long bytes) {
        int root = data.step.root();
        long split = Math.clamp(sliceStart(1), from, from + bytes);
        if (self != root) move(root, self, split, from + bytes - split);
        for (int member = 0; self == root && member < size; member++) {
            if (member != root) move(root, member, from, split - from);
        }
    }

    /** Copies a stretch of the block that one member has for another, as far as that reaches. */
    private void move(int giver, int taker, long from, long bytes) {
        Operands source = members[giver];
        Operands target = members[taker];
        Partition given = source.step.inputBlocks();
        long length =
                Math.min(bytes, (given != null ? given.count(taker) : source.step.count()) * data.unitBytes - from);
        if (length <= 0 || (giver == taker && source.step.inPlace())) return;
        Regions.copyPlain(
                source.input,
                source.inputOffset + blockOf(given, taker) + from,
                target.output,
                target.outputOffset + blockOf(target.step.outputBlocks(), giver) + from,
                length);
    }

    /** Where a member's block starts, in bytes; 0 in memory that is not divided. */
    private long blockOf(@Nullable Partition blocks, int member) {
        return blocks == null ? 0 : blocks.offset(member) * data.unitBytes;
    }
}
