package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.GroupStep;

/**
 * What one kind of group step puts in its chunks and does with the others'. Its chunks are counted from 0, and all
 * members must arrive at the same number of them, whatever memory they pass. Reused.
 */
abstract class Exchange {
    static final int EVERYONE = -2;

    final Channel channel;
    final Operands data;
    final int self;
    final int size;

    long chunks;

    /** How many bytes of each block a chunk stands for. */
    private long stride;

    /** Whether its chunks fit their cells. */
    boolean inline;

    /** Whether this member posts at all. */
    boolean posts;

    /** Whose chunks it reads: one member's, those of {@link #EVERYONE} else, or those of {@link Channel#NOBODY}. */
    int source;

    Exchange(Channel channel, Operands data) {
        this.channel = channel;
        this.data = data;
        this.self = channel.self;
        this.size = channel.group.size();
    }

    /**
     * Sets the four fields above for a step.
     *
     * @param chunkBytes the most that a chunk should hold
     */
    abstract void prepare(int chunkBytes);

    /** Writes this member's chunk. */
    abstract void fill(long index, long address);

    /** Uses the chunks with this index, which have the number {@code chunk} in the channel. */
    abstract void consume(long index, long chunk);

    /** How many chunks may have been posted once so many are consumed. */
    long postable(long consumed) {
        return Math.min(chunks, consumed + GroupStep.CHUNKS_AHEAD);
    }

    /** How far into each block, or into the vector, the first so many chunks read or write. */
    long reach(long count) {
        return count * stride;
    }

    /** How far the output is complete once so many are consumed. */
    long written(long consumed) {
        return reach(consumed);
    }

    final boolean reads(int member) {
        return source == EVERYONE ? member != self : member == source;
    }

    final void flowAmongAll() {
        posts = true;
        source = EVERYONE;
    }

    final void flowFromRoot() {
        posts = self == data.step.root();
        source = posts ? Channel.NOBODY : data.step.root();
    }

    final void flowToRoot() {
        posts = self != data.step.root();
        source = posts ? Channel.NOBODY : EVERYONE;
    }

    /** Divides {@code bytes} into pieces of at most {@code piece}. Each chunk holds {@code copies} of them. */
    final void divide(long bytes, long piece, int copies) {
        stride = piece;
        chunks = bytes <= piece ? 1 : Math.ceilDiv(bytes, piece);
        inline = Math.min(bytes, piece) * copies <= Channel.INLINE_BYTES;
    }

    final long payload(int member, long chunk) {
        return inline ? channel.inline(member, chunk) : channel.buffer(member, chunk);
    }

    /** The size of piece {@code index} of so many bytes. */
    static long pieceOf(long bytes, long piece, long index) {
        return Math.clamp(bytes - index * piece, 0, piece);
    }
}
