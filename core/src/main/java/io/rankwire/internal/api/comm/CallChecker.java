package io.rankwire.internal.api.comm;

import io.rankwire.Blocks;
import io.rankwire.Op;
import io.rankwire.Span;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.BlockList;
import io.rankwire.internal.api.span.BuiltinOp;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.api.span.UserOp;
import io.rankwire.internal.collective.check.Signature;
import io.rankwire.internal.collective.exec.CallKey;
import io.rankwire.internal.collective.exec.Invocation;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.reduce.Mean;
import io.rankwire.internal.reduce.Operator;
import org.jspecify.annotations.Nullable;

/** Checks a collective's arguments and writes them into an invocation, which needs the engine's lock. */
final class CallChecker {
    private static final RegionSpan NOTHING = (RegionSpan) Span.of(new byte[0]);

    private final Member member;
    private final Arguments arguments;

    CallChecker(Member member) {
        this.member = member;
        this.arguments = member.arguments;
    }

    /** The span that the call reads on this rank, or an empty one. */
    RegionSpan input(String name, Collective collective, @Nullable Span input, int root) {
        boolean used = switch (collective) {
            case BARRIER, BCAST -> false;
            case SCATTER -> member.rank == root;
            default -> true;
        };
        return used ? arguments.readable(name, input) : NOTHING;
    }

    /** The span that the call writes on this rank, or an empty one. A broadcast has only this one. */
    RegionSpan output(String name, Collective collective, @Nullable Span output, int root) {
        boolean isRoot = member.rank == root;
        return switch (collective) {
            case BARRIER -> NOTHING;
            case BCAST -> isRoot ? arguments.readable(name, output) : arguments.writable(name, output);
            case REDUCE, GATHER -> isRoot ? arguments.writable(name, output) : NOTHING;
            default -> arguments.writable(name, output);
        };
    }

    /**
     * The count of a call's vector or of its even blocks, if its spans fit each other and overlap only as one vector in place.
     * Otherwise -1, and the methods below tell.
     */
    long plainCount(Collective collective, RegionSpan input, RegionSpan output, int root) {
        if (collective == Collective.BARRIER || collective == Collective.BCAST) return output.count;
        if (root != member.rank) {
            if (collective == Collective.REDUCE || collective == Collective.GATHER) return input.count;
            if (collective == Collective.SCATTER) return output.count;
        }
        if (input.element != output.element) return -1;
        if (collective == Collective.ALL_REDUCE || collective == Collective.REDUCE)
            return input.count == output.count && (!input.overlaps(output) || input.startsAt(output, 0))
                    ? input.count
                    : -1;
        if (input.overlaps(output)) return -1;
        return switch (collective) {
            case GATHER, ALL_GATHER -> output.count == input.count * member.size ? input.count : -1;
            case SCATTER, REDUCE_SCATTER -> input.count == output.count * member.size ? output.count : -1;
            case ALL_TO_ALL ->
                input.count == output.count && input.count % member.size == 0 ? input.count / member.size : -1;
            default -> -1;
        };
    }

    /** Fills in any call. */
    void describe(
            Invocation call,
            Collective collective,
            RegionSpan input,
            RegionSpan output,
            int root,
            @Nullable Op op,
            boolean uneven,
            @Nullable Blocks blocks,
            @Nullable Blocks outputBlocks) {
        switch (collective) {
            case GATHER, SCATTER, ALL_GATHER, REDUCE_SCATTER ->
                describeBlocks(call, collective, input, output, uneven, blocks, root, op);
            case ALL_TO_ALL -> describeAllToAll(call, input, output, uneven, blocks, outputBlocks);
            default -> describeVectors(call, collective, input, output, root, op);
        }
    }

    /** Fills in everything but the operation, for a call whose spans are whole vectors. */
    void describeVectors(
            Invocation call, Collective collective, RegionSpan input, RegionSpan output, int root, @Nullable Op op) {
        String name = collective.method(call.async);
        boolean both = collective != Collective.BCAST
                && collective != Collective.BARRIER
                && (collective != Collective.REDUCE || member.rank == root);
        RegionSpan model = collective == Collective.BCAST ? output : input;
        if (both) {
            sameType(name, input, output);
            if (input.count != output.count) {
                throw arguments.wrong(
                        name,
                        "the input has " + input.count + " elements and the output " + output.count
                                + "; they must have the same count");
            }
        }
        call.call.inPlace = collective == Collective.BCAST || (both && isInPlace(name, input, output, 0));
        describe(call, collective, model.element, model.count, model.count, root, op, false);
        setBlocks(call.call, null, null);
        setSpans(call, input, output);
    }

    /** Likewise, for a call with one span of all blocks and one of this rank's own. */
    private void describeBlocks(
            Invocation call,
            Collective collective,
            RegionSpan input,
            RegionSpan output,
            boolean uneven,
            @Nullable Blocks blocks,
            int root,
            @Nullable Op op) {
        String name = collective.method(call.async);
        boolean gathers = collective == Collective.GATHER || collective == Collective.ALL_GATHER;
        boolean rooted = collective == Collective.GATHER || collective == Collective.SCATTER;
        RegionSpan mine = gathers ? input : output;
        RegionSpan all = gathers ? output : input;
        BlockList list = null;
        call.call.inPlace = false;
        if (!rooted || member.rank == root) {
            sameType(name, input, output);
            list = uneven ? checked(name, blocks, all, gathers) : null;
            if (list == null && all.count != mine.count * member.size) {
                throw arguments.wrong(
                        name,
                        "the span of all blocks has " + all.count + " elements; it must have " + member.size
                                + " ranks × " + mine.count);
            }
            if (list != null && list.count(member.rank) != mine.count) {
                throw arguments.wrong(
                        name,
                        "this rank's span has " + mine.count + " elements, but its block has "
                                + list.count(member.rank));
            }
            long first = list == null ? mine.count * member.rank : list.offset(member.rank);
            call.call.inPlace = isInPlace(name, mine, all, first * mine.element.bytes());
            if (call.call.inPlace && list != null && !list.isDisjoint())
                throw arguments.wrong(name, "in place, the blocks must not overlap");
        }
        long agreedCount = !uneven ? mine.count : list == null || rooted ? 0 : list.countsHash();
        int width = describe(call, collective, mine.element, mine.count, agreedCount, root, op, uneven);
        Partition partition = list == null ? null : list.inUnits(width);
        setBlocks(call.call, gathers ? null : partition, gathers ? partition : null);
        setSpans(call, input, output);
    }

    private void describeAllToAll(
            Invocation call,
            RegionSpan input,
            RegionSpan output,
            boolean uneven,
            @Nullable Blocks inputBlocks,
            @Nullable Blocks outputBlocks) {
        String name = Collective.ALL_TO_ALL.method(call.async);
        sameType(name, input, output);
        call.call.inPlace = isInPlace(name, input, output, 0);
        if (uneven) {
            BlockList sent = checked(name, inputBlocks, input, false);
            BlockList received = checked(name, outputBlocks, output, true);
            if (call.call.inPlace && !sent.equals(received))
                throw arguments.wrong(name, "in place, both Blocks must be the same");
            if (sent.count(member.rank) != received.count(member.rank)) {
                throw arguments.wrong(
                        name,
                        "this rank sends itself " + sent.count(member.rank) + " elements, but expects "
                                + received.count(member.rank));
            }
            setBlocks(call.call, sent.inUnits(1), received.inUnits(1));
        } else if (input.count != output.count || input.count % member.size != 0) {
            throw arguments.wrong(
                    name,
                    "the input has " + input.count + " elements and the output " + output.count
                            + "; both must have the same multiple of " + member.size);
        } else {
            setBlocks(call.call, null, null);
        }
        long count = uneven ? 0 : input.count / member.size;
        describe(call, Collective.ALL_TO_ALL, input.element, count, count, 0, null, uneven);
        setSpans(call, input, output);
    }

    /** Returns the number of elements in a unit. */
    private int describe(
            Invocation call,
            Collective collective,
            ElementType type,
            long count,
            long agreedCount,
            int root,
            @Nullable Op op,
            boolean uneven) {
        int width = 1;
        int code = Signature.NO_OPERATION;
        CallKey key = call.call;
        key.commutative = true;
        call.mean = null;
        if (op instanceof BuiltinOp(Operator operator)) {
            if (!operator.supports(type))
                throw arguments.wrong(collective.method(call.async), operator + " is not defined on " + type);
            width = operator.width();
            code = Signature.codeOf(operator);
            call.reducer = member.job.reducers.of(operator, type);
            if (operator == Operator.AVERAGE && member.size > 1) describeMean(call, collective, type, root);
        } else if (op instanceof UserOp own) {
            if (own.type() != type)
                throw arguments.wrong(
                        collective.method(call.async), "the span holds " + type + ", but it was given " + own);
            width = own.width();
            code = own.commutes() ? Signature.USER_COMMUTATIVE : Signature.USER_ORDERED;
            key.commutative = own.commutes();
            call.reducer = member.job.reducerOf(own);
        }
        if (width > 1 && count % width != 0) {
            throw arguments.wrong(
                    collective.method(call.async),
                    op + " takes " + width + " elements at a time, but the count is " + count);
        }
        key.collective = collective;
        key.count = width == 1 ? count : count / width;
        key.unitBytes = width * type.bytes();
        key.root = root;
        key.uneven = uneven;
        call.type = type;
        call.signature = Signature.of(collective, type, code, uneven, root, agreedCount);
        return width;
    }

    private void describeMean(Invocation call, Collective collective, ElementType type, int root) {
        Mean mean = member.job.reducers.mean(type);
        if (member.size > mean.maxRanks()) {
            throw arguments.wrong(
                    collective.method(call.async),
                    "AVERAGE on " + type + " takes at most " + mean.maxRanks() + " ranks; use a wider type");
        }
        call.mean = mean;
        call.divisor = contributions(collective, root);
    }

    /** How many ranks' contributions are in this rank's result. */
    private int contributions(Collective collective, int root) {
        return switch (collective) {
            case SCAN -> member.rank + 1;
            case EXCLUSIVE_SCAN -> member.rank;
            case REDUCE -> member.rank == root ? member.size : 0;
            default -> member.size;
        };
    }

    private BlockList checked(String name, @Nullable Blocks blocks, RegionSpan span, boolean written) {
        if (!(blocks instanceof BlockList list)) throw arguments.wrong(name, "the Blocks are null");
        if (list.size() != member.size) {
            throw arguments.wrong(name, "there are " + list.size() + " blocks for " + member.size + " ranks");
        }
        if (list.extent() > span.count) {
            throw arguments.wrong(
                    name, "the blocks take " + list.extent() + " elements, but their span has " + span.count);
        }
        if (written && !list.isDisjoint()) throw arguments.wrong(name, "blocks that are written must not overlap");
        return list;
    }

    private void sameType(String name, RegionSpan input, RegionSpan output) {
        if (input.element != output.element) {
            throw arguments.wrong(
                    name,
                    "the input holds " + input.element + " and the output " + output.element
                            + "; they must have the same type");
        }
    }

    private boolean isInPlace(String name, RegionSpan part, RegionSpan whole, long bytesIn) {
        if (!part.overlaps(whole)) return false;
        if (part.startsAt(whole, bytesIn)) return true;
        throw arguments.wrong(
                name, "the spans overlap, but not in place; pass the very same elements, or separate memory");
    }

    private static void setBlocks(CallKey key, @Nullable Partition input, @Nullable Partition output) {
        key.inputBlocks = input;
        key.outputBlocks = output;
    }

    private static void setSpans(Invocation call, RegionSpan input, RegionSpan output) {
        RegionSpan read = call.call.collective == Collective.BCAST ? output : input;
        call.input = read.region;
        call.inputOffset = read.offset;
        call.output = output.region;
        call.outputOffset = output.offset;
    }
}
