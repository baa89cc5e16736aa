package io.rankwire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of a {@link Communicator} that move data without combining it.
 *
 * <p>All ranks make the same call, with the same type and root. A span of <em>all blocks</em> has one block for each
 * rank, in rank order and equally long unless {@link Blocks} follow it. A rank's own block may be passed as the
 * matching {@link Span#slice} of that span, and is then used in place. Spans must not overlap in any other way.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public sealed interface DataMovement permits Communicator {
    /**
     * Returns once all ranks have called it.
     */
    void barrier();

    /**
     * Starts {@link #barrier()}.
     *
     * @return the request
     */
    Request barrierAsync();

    /**
     * Copies the root's span to all other ranks.
     *
     * @param data read on the root, and written on the others
     * @param root the rank that has the data
     */
    void bcast(Span data, int root);

    /**
     * Starts {@link #bcast(Span, int)}.
     *
     * @param data read on the root, and written on the others
     * @param root the rank that has the data
     * @return the request
     */
    Request bcastAsync(Span data, int root);

    /**
     * Gives all ranks the root's value.
     *
     * @param value ignored except on the root
     * @param root the rank that has the data
     * @return the root's value
     */
    int bcast(int value, int root);

    /**
     * Gives all ranks the root's value.
     *
     * @param value ignored except on the root
     * @param root the rank that has the data
     * @return the root's value
     */
    long bcast(long value, int root);

    /**
     * Gives all ranks the root's value.
     *
     * @param value ignored except on the root
     * @param root the rank that has the data
     * @return the root's value
     */
    float bcast(float value, int root);

    /**
     * Gives all ranks the root's value.
     *
     * @param value ignored except on the root
     * @param root the rank that has the data
     * @return the root's value
     */
    double bcast(double value, int root);

    /**
     * Gives all ranks the root's value.
     *
     * @param value ignored except on the root
     * @param root the rank that has the data
     * @return the root's value
     */
    boolean bcast(boolean value, int root);

    /**
     * Collects every rank's block on the root.
     *
     * @param mine this rank's block
     * @param all takes all blocks on the root; elsewhere it is ignored, and may be null
     * @param root the rank that gets the result
     */
    void gather(Span mine, @Nullable Span all, int root);

    /**
     * Starts {@link #gather(Span, Span, int)}.
     *
     * @param mine this rank's block
     * @param all takes all blocks on the root; elsewhere it is ignored, and may be null
     * @param root the rank that gets the result
     * @return the request
     */
    Request gatherAsync(Span mine, @Nullable Span all, int root);

    /**
     * Collects blocks of different lengths on the root.
     *
     * @param mine this rank's block
     * @param all takes all blocks on the root; elsewhere it is ignored, and may be null
     * @param blocks divide {@code all}, on the root
     * @param root the rank that gets the result
     */
    void gather(Span mine, @Nullable Span all, @Nullable Blocks blocks, int root);

    /**
     * Starts {@link #gather(Span, Span, Blocks, int)}.
     *
     * @param mine this rank's block
     * @param all takes all blocks on the root; elsewhere it is ignored, and may be null
     * @param blocks divide {@code all}, on the root
     * @param root the rank that gets the result
     * @return the request
     */
    Request gatherAsync(Span mine, @Nullable Span all, @Nullable Blocks blocks, int root);

    /**
     * Gives every rank its block of the root's span.
     *
     * @param all all blocks on the root; elsewhere it is ignored, and may be null
     * @param mine takes this rank's block
     * @param root the rank that has the data
     */
    void scatter(@Nullable Span all, Span mine, int root);

    /**
     * Starts {@link #scatter(Span, Span, int)}.
     *
     * @param all all blocks on the root; elsewhere it is ignored, and may be null
     * @param mine takes this rank's block
     * @param root the rank that has the data
     * @return the request
     */
    Request scatterAsync(@Nullable Span all, Span mine, int root);

    /**
     * Gives out blocks of different lengths.
     *
     * @param all all blocks on the root; elsewhere it is ignored, and may be null
     * @param blocks divide {@code all}, on the root
     * @param mine takes this rank's block
     * @param root the rank that has the data
     */
    void scatter(@Nullable Span all, @Nullable Blocks blocks, Span mine, int root);

    /**
     * Starts {@link #scatter(Span, Blocks, Span, int)}.
     *
     * @param all all blocks on the root; elsewhere it is ignored, and may be null
     * @param blocks divide {@code all}, on the root
     * @param mine takes this rank's block
     * @param root the rank that has the data
     * @return the request
     */
    Request scatterAsync(@Nullable Span all, @Nullable Blocks blocks, Span mine, int root);

    /**
     * Collects every rank's block on all ranks.
     *
     * @param mine this rank's block
     * @param all takes all blocks
     */
    void allGather(Span mine, Span all);

    /**
     * Starts {@link #allGather(Span, Span)}.
     *
     * @param mine this rank's block
     * @param all takes all blocks
     * @return the request
     */
    Request allGatherAsync(Span mine, Span all);

    /**
     * Collects blocks of different lengths on all ranks.
     *
     * @param mine this rank's block
     * @param all takes all blocks
     * @param blocks divide {@code all}, with the same counts on all ranks
     */
    void allGather(Span mine, Span all, Blocks blocks);

    /**
     * Starts {@link #allGather(Span, Span, Blocks)}.
     *
     * @param mine this rank's block
     * @param all takes all blocks
     * @param blocks divide {@code all}, with the same counts on all ranks
     * @return the request
     */
    Request allGatherAsync(Span mine, Span all, Blocks blocks);

    /**
     * Sends block j of rank i to be block i of rank j.
     *
     * @param input a block for each rank
     * @param output takes a block from each rank; it may be {@code input} itself
     */
    void allToAll(Span input, Span output);

    /**
     * Starts {@link #allToAll(Span, Span)}.
     *
     * @param input a block for each rank
     * @param output takes a block from each rank; it may be {@code input} itself
     * @return the request
     */
    Request allToAllAsync(Span input, Span output);

    /**
     * Exchanges blocks of different lengths. What one rank sends to another must be as long as that one expects.
     *
     * @param input a block for each rank
     * @param inputBlocks divide {@code input}
     * @param output takes a block from each rank; it may be {@code input} itself, with the same blocks
     * @param outputBlocks divide {@code output}
     */
    void allToAll(Span input, Blocks inputBlocks, Span output, Blocks outputBlocks);

    /**
     * Starts {@link #allToAll(Span, Blocks, Span, Blocks)}.
     *
     * @param input a block for each rank
     * @param inputBlocks divide {@code input}
     * @param output takes a block from each rank; it may be {@code input} itself, with the same blocks
     * @param outputBlocks divide {@code output}
     * @return the request
     */
    Request allToAllAsync(Span input, Blocks inputBlocks, Span output, Blocks outputBlocks);

    /**
     * Gives all ranks the root's value. One that cannot be encoded, or is past any rank's limit, throws on all ranks.
     *
     * @param <T> its type
     * @param value ignored except on the root
     * @param codec the same on all ranks
     * @param root the rank that has it
     * @return the value
     */
    <T> T bcast(@Nullable T value, Codec<T> codec, int root);

    /**
     * Collects a value of any size from each rank.
     *
     * @param <T> their type
     * @param value this rank's
     * @param codec the same on all ranks
     * @param root the rank that gets them
     * @return the values by rank on the root, and none elsewhere
     */
    <T> List<T> gather(T value, Codec<T> codec, int root);

    /**
     * Gives all ranks each rank's value, of any size.
     *
     * @param <T> their type
     * @param value this rank's
     * @param codec the same on all ranks
     * @return the values by rank
     */
    <T> List<T> allGather(T value, Codec<T> codec);

    /**
     * Gives each rank one of the root's values.
     *
     * @param <T> their type
     * @param values one for each rank on the root; elsewhere it is ignored, and may be null
     * @param codec the same on all ranks
     * @param root the rank that has them
     * @return this rank's value
     */
    <T> T scatter(@Nullable List<? extends T> values, Codec<T> codec, int root);

    /**
     * Shuffles values: entry j of rank i's list becomes entry i of rank j's result. It needs memory for the encoded input
     * and output, and no more. The codec's limit is for each entry, so their total may pass 2 GiB.
     *
     * @param <T> their type
     * @param values one for each rank
     * @param codec the same on all ranks
     * @return a value from each rank
     */
    <T> List<T> allToAll(List<? extends T> values, Codec<T> codec);
}
