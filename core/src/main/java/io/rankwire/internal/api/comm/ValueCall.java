package io.rankwire.internal.api.comm;

import io.rankwire.Codec;
import io.rankwire.CollectiveMismatchException;
import io.rankwire.Op;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.TruncatedMessageException;
import io.rankwire.internal.api.codec.ValueCodec;
import io.rankwire.internal.api.profile.WholeCall;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.collective.check.Purpose;
import io.rankwire.internal.collective.plan.schedule.Collective;
import java.nio.CharBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in one collective on values. A member that fails goes on to the next check, which all take before
 * any value moves. So a value that cannot travel throws on all ranks, and leaves the communicator usable.
 *
 * <p>In a check each member reports three words: its longest value's bytes or {@link #FAILED}, its codec's limit, and its
 * codec's fingerprint.
 */
final class ValueCall<T> {
    private static final long FAILED = Long.MAX_VALUE;
    private static final int REPORT_WORDS = 3;
    private static final int TEXT_CHARS = 2000;

    final Member member;
    final Steps steps;
    final ValueCodec<T> codec;

    /** A span of no elements, of the codec's type. */
    final Span nothing;

    private long longestBytes;
    private long encodedBytes;
    private @Nullable RuntimeException failure;

    /** What the other ranks hear of the failure, after this one's number. */
    private String complaint = "";

    private ValueCall(RankCommunicator comm, Purpose purpose, ValueCodec<T> codec, int root) {
        this.member = comm.member;
        this.steps = comm.calls.steps(purpose, root);
        this.codec = codec;
        this.nothing = Span.of(new byte[0]).as(codec.type());
    }

    static <T, R extends @Nullable Object> R make(
            RankCommunicator comm, Purpose purpose, Codec<T> codec, int root, Function<ValueCall<T>, R> body) {
        comm.member.arguments.root(purpose.method(), root);
        var call = new ValueCall<>(comm, purpose, ValueCodec.of(codec), root);
        try {
            return WholeCall.observe(
                    comm.member, true, () -> call.steps.facts(call.encodedBytes), () -> body.apply(call));
        } catch (Error e) {
            throw comm.member.engine.fail(e); // The others may be waiting for this rank's next step.
        }
    }

    boolean isRoot() {
        return member.rank == steps.root;
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Keeps a failure for the next check. */
    void fail(String what, Exception cause) {
        if (failure != null) return;
        failure = cause instanceof RuntimeException unchecked
                ? unchecked
                : new RankwireException(steps.title() + ": rank " + member.rank + what + ": " + cause, cause);
        complaint = what + ": " + cause;
    }

    /** After a failure, the result is empty. */
    Span encode(@Nullable T value) {
        if (failure != null) return nothing;
        try {
            Span span = codec.encode(value, member.arguments, steps.purpose.method());
            longestBytes = Math.max(longestBytes, span.bytes());
            encodedBytes += span.bytes();
            return span;
        } catch (Exception e) { // Other JVM languages throw checked ones anywhere.
            fail("'s value could not be encoded", e);
            return nothing;
        }
    }

    /** Encodes a value for each member. */
    Span[] encodeAll(@Nullable List<? extends T> values) {
        if (values == null || values.size() != member.size) {
            String given = values == null ? "the list is null" : "the list has " + values.size() + " values";
            fail(
                    " passed a wrong list",
                    member.arguments.wrong(
                            steps.purpose.method(),
                            given + "; it must have one for each of " + member.size + " ranks"));
        }
        return values == null || failure != null
                ? new Span[0]
                : values.stream().map(this::encode).toArray(Span[]::new);
    }

    T decode(ValueCodec.Room<T> room, int source) {
        return room.decode(steps::title, source);
    }

    /** Throws on all members if anything is wrong on one. Returns the bytes of the longest value since the last check. */
    long check() {
        long[] worst = {report(), -codec.limitBytes(), codec.fingerprint(), ~codec.fingerprint()};
        steps.exchange(Collective.ALL_REDUCE, Span.of(worst), Span.of(worst), Op.MAX);
        if (worst[0] > -worst[1] || worst[2] != ~worst[3]) checkEach();
        longestBytes = 0;
        return worst[0];
    }

    /** As {@link #check}, but returns each member's bytes. */
    long[] checkEach() {
        long[] reports = new long[REPORT_WORDS * member.size];
        Span own = Span.of(new long[] {report(), codec.limitBytes(), codec.fingerprint()});
        steps.exchange(Collective.ALL_GATHER, own, Span.of(reports), null);
        long[] bytes = column(reports, 0);
        long[] limits = column(reports, 1);
        long[] fingerprints = column(reports, 2);
        long limitBytes = Long.MAX_VALUE;
        for (int rank = 0; rank < member.size; rank++) {
            if (fingerprints[rank] != fingerprints[0]) throw differentCodecs(rank);
            limitBytes = Math.min(limitBytes, limits[rank]);
        }
        for (int rank = 0; rank < member.size; rank++) {
            if (bytes[rank] != FAILED) continue;
            String reason = textOf(rank, complaint);
            throw failure != null ? failure : new RankwireException(steps.title() + ": rank " + rank + reason);
        }
        for (int rank = 0; rank < member.size; rank++) {
            if (bytes[rank] <= limitBytes) continue;
            String what = steps.title() + ": rank " + rank + "'s value";
            throw new TruncatedMessageException(ValueCodec.tooLong(what, bytes[rank], limitBytes));
        }
        return bytes;
    }

    /** Leaves the values so far out of the next check, whose result is then the size of the next value. */
    void forgetSizes() {
        longestBytes = 0;
    }

    private long report() {
        return failure == null ? longestBytes : FAILED;
    }

    private long[] column(long[] reports, int word) {
        return IntStream.range(0, member.size)
                .mapToLong(rank -> reports[REPORT_WORDS * rank + word])
                .toArray();
    }

    private CollectiveMismatchException differentCodecs(int rank) {
        String first = textOf(0, codec.definition());
        String other = textOf(rank, codec.definition());
        return new CollectiveMismatchException(steps.title() + ": rank " + rank + " passed a codec of " + other
                + ", rank 0 one of " + first + "; every rank must pass the same codec, with the same definitions");
    }

    /** All members call this together, and get the text that one of them passed. */
    private String textOf(int rank, String own) {
        var text = CharBuffer.allocate(TEXT_CHARS);
        text.put(own, 0, Math.min(own.length(), TEXT_CHARS));
        steps.tell(Span.of(text.array()), rank);
        return text.clear().toString().replace("\0", "");
    }
}
