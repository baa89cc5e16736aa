package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.reduce.Reducers;
import io.rankwire.internal.transport.Sibling;
import org.jspecify.annotations.Nullable;

/** The {@link Exchange}s of one channel, each made when it is first needed. */
final class Exchanges {

    final Channel channel;
    final int chunkBytes;

    /** Null unless all members share this JVM. */
    final @Nullable DirectExchange direct;

    private final Operands data;
    private final BufferPool pool;
    private final Fold fold;
    private final boolean pipelined;
    private @Nullable Exchange bcast;
    private @Nullable Exchange gather;
    private @Nullable Exchange scatter;
    private @Nullable Exchange reduce;
    private @Nullable Exchange sliced;
    private @Nullable Exchange counts;

    Exchanges(Channel channel, Operands data, Messenger messenger, Reducers reducers) {
        int size = channel.group.size();
        this.channel = channel;
        this.data = data;
        this.pool = messenger.pool();
        // When all members run at once, short chunks let one's copy in overlap the others' copies out. When they take
        // turns, each chunk costs a turn, so chunks are as long as they can be.
        this.pipelined = !messenger.oversubscribed() && size <= 4;
        this.chunkBytes = pipelined ? channel.block.segment.staging().chunkBytes() : GroupStep.CHUNK_BYTES;
        this.fold = new Fold(channel.self, size, data, reducers);
        Sibling[] siblings = channel.block.siblings(channel.group);
        this.direct = siblings == null ? null : new DirectExchange(channel, data, fold, siblings);
    }

    /** The one that moves the running step's data. */
    Exchange ofData() {
        return direct != null && DirectExchange.pays(data.step.pattern(), data.longestBytes, channel.group.size())
                ? direct
                : staged();
    }

    /** The one that moves it through shared memory. */
    Exchange staged() {
        Collective pattern = data.step.pattern();
        if (pattern == Collective.ALL_REDUCE
                && data.longestBytes * channel.group.size() > GroupStep.WHOLE_VECTOR_BYTES) {
            if (sliced == null) sliced = new SlicedExchange(channel, data, fold);
            return sliced;
        }
        if (pattern == Collective.ALL_REDUCE || pattern == Collective.REDUCE) {
            if (reduce == null) reduce = new ReduceExchange(channel, data, fold);
            return reduce;
        }
        if (pattern == Collective.BCAST) {
            if (bcast == null) bcast = new BcastExchange(channel, data, pipelined);
            return bcast;
        }
        if (pattern == Collective.BARRIER || pattern == Collective.GATHER || pattern == Collective.ALL_GATHER) {
            if (gather == null) gather = new GatherExchange(channel, data, pool);
            return gather;
        }
        if (scatter == null) scatter = new ScatterExchange(channel, data, fold, pool);
        return scatter;
    }

    Exchange ofCounts() {
        if (counts == null) counts = new CountExchange(channel, data);
        return counts;
    }
}
