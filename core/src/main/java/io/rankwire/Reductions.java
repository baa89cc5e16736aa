package io.rankwire;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of a {@link Communicator} that combine the ranks' spans, element by element.
 *
 * <p>All ranks make the same call, with the same count, type, operation and root. All get the same bits, and so does a
 * rerun with the same layout and settings. An output may be its input itself, and must not overlap it otherwise.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public sealed interface Reductions permits Communicator {
    /**
     * Gives all ranks the combination of all contributions.
     *
     * @param input this rank's contribution
     * @param output takes the result
     * @param op how elements are combined
     */
    void allReduce(Span input, Span output, Op op);

    /**
     * Starts {@link #allReduce(Span, Span, Op)}.
     *
     * @param input this rank's contribution
     * @param output takes the result
     * @param op how elements are combined
     * @return the request
     */
    Request allReduceAsync(Span input, Span output, Op op);

    /**
     * Combines all contributions in place.
     *
     * @param data this rank's contribution, which the result replaces
     * @param op how elements are combined
     */
    void allReduce(Span data, Op op);

    /**
     * Starts {@link #allReduce(Span, Op)}.
     *
     * @param data this rank's contribution, which the result replaces
     * @param op how elements are combined
     * @return the request
     */
    Request allReduceAsync(Span data, Op op);

    /**
     * Combines one value from each rank.
     *
     * @param value this rank's contribution
     * @param op how elements are combined
     * @return the result
     */
    int allReduce(int value, Op op);

    /**
     * Combines one value from each rank.
     *
     * @param value this rank's contribution
     * @param op how elements are combined
     * @return the result
     */
    long allReduce(long value, Op op);

    /**
     * Combines one value from each rank.
     *
     * @param value this rank's contribution
     * @param op how elements are combined
     * @return the result
     */
    float allReduce(float value, Op op);

    /**
     * Combines one value from each rank.
     *
     * @param value this rank's contribution
     * @param op how elements are combined
     * @return the result
     */
    double allReduce(double value, Op op);

    /**
     * Combines one value from each rank.
     *
     * @param value this rank's contribution
     * @param op how elements are combined
     * @return the result
     */
    boolean allReduce(boolean value, Op op);

    /**
     * Gives the root the combination of all contributions.
     *
     * @param input this rank's contribution
     * @param output takes the result on the root; elsewhere it is ignored, and may be null
     * @param op how elements are combined
     * @param root the rank that gets the result
     */
    void reduce(Span input, @Nullable Span output, Op op, int root);

    /**
     * Starts {@link #reduce(Span, Span, Op, int)}.
     *
     * @param input this rank's contribution
     * @param output takes the result on the root; elsewhere it is ignored, and may be null
     * @param op how elements are combined
     * @param root the rank that gets the result
     * @return the request
     */
    Request reduceAsync(Span input, @Nullable Span output, Op op, int root);

    /**
     * Combines all contributions, and gives each rank one of the equal blocks of the result.
     *
     * @param all this rank's contribution to all blocks
     * @param mine takes this rank's block; it may be that {@link Span#slice} of {@code all}
     * @param op how elements are combined
     */
    void reduceScatter(Span all, Span mine, Op op);

    /**
     * Starts {@link #reduceScatter(Span, Span, Op)}.
     *
     * @param all this rank's contribution to all blocks
     * @param mine takes this rank's block; it may be that {@link Span#slice} of {@code all}
     * @param op how elements are combined
     * @return the request
     */
    Request reduceScatterAsync(Span all, Span mine, Op op);

    /**
     * Combines all contributions, and gives each rank a block of its own length.
     *
     * @param all this rank's contribution to all blocks
     * @param blocks divide {@code all}, with the same counts on all ranks
     * @param mine takes this rank's block; it may be that {@link Span#slice} of {@code all}
     * @param op how elements are combined
     */
    void reduceScatter(Span all, Blocks blocks, Span mine, Op op);

    /**
     * Starts {@link #reduceScatter(Span, Blocks, Span, Op)}.
     *
     * @param all this rank's contribution to all blocks
     * @param blocks divide {@code all}, with the same counts on all ranks
     * @param mine takes this rank's block; it may be that {@link Span#slice} of {@code all}
     * @param op how elements are combined
     * @return the request
     */
    Request reduceScatterAsync(Span all, Blocks blocks, Span mine, Op op);

    /**
     * Gives each rank the combination of the contributions up to and including its own.
     *
     * @param input this rank's contribution
     * @param output takes the result
     * @param op how elements are combined
     */
    void scan(Span input, Span output, Op op);

    /**
     * Starts {@link #scan(Span, Span, Op)}.
     *
     * @param input this rank's contribution
     * @param output takes the result
     * @param op how elements are combined
     * @return the request
     */
    Request scanAsync(Span input, Span output, Op op);

    /**
     * Gives each rank the combination of the contributions before its own.
     *
     * @param input this rank's contribution
     * @param output takes the result; on rank 0 it is left as it is
     * @param op how elements are combined
     */
    void exclusiveScan(Span input, Span output, Op op);

    /**
     * Starts {@link #exclusiveScan(Span, Span, Op)}.
     *
     * @param input this rank's contribution
     * @param output takes the result; on rank 0 it is left as it is
     * @param op how elements are combined
     * @return the request
     */
    Request exclusiveScanAsync(Span input, Span output, Op op);

    /**
     * Combines the values of the ranks before this one.
     *
     * @param value this rank's contribution
     * @param op a built-in one other than {@link Op#AVERAGE}
     * @return the result; on rank 0 the operation's identity, such as 0 for a sum
     */
    int exclusiveScan(int value, Op op);

    /**
     * Combines the values of the ranks before this one, as to find where its part of a whole begins.
     *
     * @param value this rank's contribution
     * @param op a built-in one other than {@link Op#AVERAGE}
     * @return the result; on rank 0 the operation's identity, such as 0 for a sum
     */
    long exclusiveScan(long value, Op op);

    /**
     * Combines the values of the ranks before this one.
     *
     * @param value this rank's contribution
     * @param op a built-in one other than {@link Op#AVERAGE}
     * @return the result; on rank 0 the operation's identity, such as 0 for a sum
     */
    double exclusiveScan(double value, Op op);

    /**
     * Gives all ranks the combination of one value from each, in rank order. If the function throws on one rank, the call
     * throws on all, and the communicator stays usable.
     *
     * @param <T> the values' type
     * @param value this rank's contribution
     * @param codec the same on all ranks
     * @param function associative, and the same on all ranks; it gets copies, so it may change and return either
     * @return the result
     */
    <T> T allReduce(T value, Codec<T> codec, BinaryOperator<T> function);

    /**
     * Does as {@link #allReduce(Object, Codec, BinaryOperator)}, but gives only the root the result.
     *
     * @param <T> the values' type
     * @param value this rank's contribution
     * @param codec the same on all ranks
     * @param function associative, and the same on all ranks; it gets copies, so it may change and return either
     * @param root the rank that gets the result
     * @return the result on the root, and null elsewhere
     */
    <T> @Nullable T reduce(T value, Codec<T> codec, BinaryOperator<T> function, int root);
}
