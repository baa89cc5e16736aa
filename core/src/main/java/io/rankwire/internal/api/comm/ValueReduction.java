package io.rankwire.internal.api.comm;

import io.rankwire.Codec;
import io.rankwire.Span;
import io.rankwire.internal.api.codec.ValueCodec.Room;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.collective.check.Purpose;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in combining values up a binomial tree, so that none holds more than two at a time.
 *
 * <p>In the round of width w, the ranks form aligned runs of w. Each run's values are combined already, and lie with its
 * <em>holder</em>: the root if that is in the run, and otherwise its first rank. Each two runs then become one. So
 * operands keep their order, and the brackets are the same for every root.
 */
final class ValueReduction<T> {
    /** In place of a size: a failure below has left nothing to send. */
    private static final long LOST = -1;

    private final ValueCall<T> call;
    private final BinaryOperator<T> function;
    private final int self;

    /** This member's own value, until it is sent or combined. */
    private Span own;

    private @Nullable T combined;
    private boolean lost;

    private ValueReduction(ValueCall<T> call, T value, BinaryOperator<T> function) {
        this.call = call;
        this.function = function;
        this.self = call.member.rank;
        this.own = call.encode(value);
    }

    static <T> @Nullable T reduce(
            RankCommunicator comm, T value, Codec<T> codec, BinaryOperator<T> function, int root) {
        Arguments.required(function, "function");
        return ValueCall.<T, @Nullable T>make(comm, Purpose.REDUCE_VALUES, codec, root, call -> {
            T result = new ValueReduction<>(call, value, function).climb();
            call.check();
            return result;
        });
    }

    static <T> T allReduce(RankCommunicator comm, T value, Codec<T> codec, BinaryOperator<T> function) {
        Arguments.required(function, "function");
        return ValueCall.make(comm, Purpose.ALL_REDUCE_VALUES, codec, 0, call -> {
            T result = new ValueReduction<>(call, value, function).climb();
            // The root lacks a result only after a failure, which the broadcast's own check would report too.
            if (call.isRoot() && result == null) call.check();
            return ValueCollectives.bcast(call, result);
        });
    }

    /** Returns the result on the root, unless the next check is going to throw. */
    private @Nullable T climb() {
        call.check();
        for (int width = 1; width < call.member.size; width *= 2) {
            int first = self - self % (2 * width);
            int left = holder(first, width);
            int right = holder(first + width, width);
            if (right >= call.member.size || (self != left && self != right)) sitOut();
            else if (self == holder(first, 2 * width)) take(self == left ? right : left);
            else give(self == left ? right : left);
        }
        call.forgetSizes();
        if (call.member.size == 1) combine(null, self);
        return call.isRoot() && !lost ? combined : null;
    }

    private int holder(int first, int width) {
        int root = call.steps.root;
        return root >= first && root < first + width ? root : first;
    }

    private void sitOut() {
        call.steps.pass(call.nothing, -1, false);
        call.steps.pass(call.nothing, -1, false);
    }

    private void give(int peer) {
        Span data = lost ? call.nothing : combined == null ? own : call.encode(combined);
        own = call.nothing;
        combined = null;
        call.steps.pass(Span.of(new long[] {lost || call.hasFailed() ? LOST : data.bytes()}), peer, true);
        call.steps.pass(data, peer, true);
    }

    private void take(int peer) {
        long[] bytes = new long[1];
        call.steps.pass(Span.of(bytes), peer, false);
        Room<T> room = call.codec.roomFor(Math.max(0, bytes[0]));
        call.steps.pass(room.span(), peer, false);
        lost |= bytes[0] == LOST;
        if (!lost) combine(room, peer);
    }

    /** The function gets a copy of this member's value, so that it may change either operand on every rank. */
    private void combine(@Nullable Room<T> room, int peer) {
        try {
            T mine = combined != null ? combined : copyOfOwn();
            if (room != null) {
                T theirs = call.decode(room, peer);
                mine = self < peer ? function.apply(mine, theirs) : function.apply(theirs, mine);
            }
            if (mine == null) throw call.member.arguments.wrong(call.steps.purpose.method(), "the function gave null");
            combined = mine;
        } catch (Exception e) { // Other JVM languages throw checked ones anywhere.
            call.fail(" could not combine two values", e);
            lost = true;
        }
    }

    private T copyOfOwn() {
        Room<T> copy = call.codec.roomFor(own.bytes());
        own.copyTo(copy.span());
        own = call.nothing;
        return call.decode(copy, self);
    }
}
