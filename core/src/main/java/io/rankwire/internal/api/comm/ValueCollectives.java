package io.rankwire.internal.api.comm;

import static java.util.Objects.requireNonNull;

import io.rankwire.Blocks;
import io.rankwire.Op;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.TruncatedMessageException;
import io.rankwire.internal.api.codec.ValueCodec;
import io.rankwire.internal.collective.plan.schedule.Collective;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collectives on values of unknown size. The sizes go first, with each rank's limit, so a value that cannot be sent
 * throws on all ranks and leaves the communicator usable.
 */
final class ValueCollectives {
    private static final long UNENCODABLE = Long.MAX_VALUE;
    private static final Span NOTHING = Span.of(new byte[0]);

    private ValueCollectives() {}

    /** One rank's value as a span, or what kept it from being one. */
    private record Encoded(Span span, @Nullable RuntimeException failure) {
        static <T> Encoded of(ValueCodec<T> codec, @Nullable T value) {
            try {
                return new Encoded(codec.encode(value), null);
            } catch (RuntimeException e) {
                return new Encoded(NOTHING, e);
            }
        }

        long bytes() {
            return failure == null ? span.bytes() : UNENCODABLE;
        }

        void check(String call, int rank, long bytes, long limitBytes) {
            if (failure != null) throw failure;
            String what = call + ": rank " + rank + "'s value";
            if (bytes == UNENCODABLE)
                throw new RankwireException(what + " could not be encoded; that rank has the cause");
            if (bytes > limitBytes) throw new TruncatedMessageException(ValueCodec.tooLong(what, bytes, limitBytes));
        }
    }

    static <T> T bcast(RankCommunicator comm, @Nullable T value, ValueCodec<T> codec, int root) {
        try {
            return bcastSizeThenValue(comm, value, codec, root);
        } catch (Error e) {
            throw comm.member.engine.fail(e); // The others may be waiting for this rank's next step.
        }
    }

    /** With no root, an allGather. */
    static <T> List<T> gather(RankCommunicator comm, T value, ValueCodec<T> codec, @Nullable Integer root) {
        try {
            return gatherSizesThenValues(comm, value, codec, root);
        } catch (Error e) {
            throw comm.member.engine.fail(e);
        }
    }

    private static <T> T bcastSizeThenValue(RankCommunicator comm, @Nullable T value, ValueCodec<T> codec, int root) {
        comm.member.arguments.root("bcast", root);
        Encoded mine = comm.rank() == root ? Encoded.of(codec, value) : new Encoded(NOTHING, null);
        long[] facts = {mine.bytes(), -codec.limitBytes()};
        Span shared = Span.of(facts);
        comm.calls.call(CollectiveCalls.Mode.INTERNAL, Collective.ALL_REDUCE, shared, shared, 0, Op.MAX);
        mine.check("bcast", root, facts[0], -facts[1]);
        if (comm.rank() == root) {
            comm.bcast(mine.span, root);
            return requireNonNull(value);
        }
        ValueCodec.Room<T> room = codec.roomFor(facts[0]);
        comm.bcast(room.span(), root);
        return room.decode(root);
    }

    private static <T> List<T> gatherSizesThenValues(
            RankCommunicator comm, T value, ValueCodec<T> codec, @Nullable Integer root) {
        String call = root == null ? "allGather" : "gather";
        if (root != null) comm.member.arguments.root(call, root);
        Encoded mine = Encoded.of(codec, value);
        long[] facts = new long[2 * comm.size()];
        Span own = Span.of(new long[] {mine.bytes(), codec.limitBytes()});
        comm.calls.call(CollectiveCalls.Mode.INTERNAL, Collective.ALL_GATHER, own, Span.of(facts), 0, null);
        long limitBytes = IntStream.range(0, comm.size())
                .mapToLong(rank -> facts[2 * rank + 1])
                .min()
                .orElseThrow();
        for (int rank = 0; rank < comm.size(); rank++) mine.check(call, rank, facts[2 * rank], limitBytes);
        if (root != null && root != comm.rank()) {
            comm.gather(mine.span, null, null, root);
            return List.of();
        }
        List<ValueCodec.Room<T>> rooms = IntStream.range(0, comm.size())
                .mapToObj(rank -> codec.roomFor(facts[2 * rank]))
                .toList();
        Span all = Span.concat(rooms.stream().map(ValueCodec.Room::span).toList());
        Blocks blocks =
                Blocks.of(rooms.stream().mapToLong(room -> room.span().count()).toArray());
        if (root == null) comm.allGather(mine.span, all, blocks);
        else comm.gather(mine.span, all, blocks, root);
        return IntStream.range(0, comm.size())
                .mapToObj(rank -> rooms.get(rank).decode(rank))
                .toList();
    }
}
