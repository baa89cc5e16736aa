package io.rankwire.internal.collective.shm;

import org.jspecify.annotations.Nullable;

/** Room for one long chunk in this rank's segment, and who may still be reading there. */
final class ChunkBuffer {
    final int offset;

    /** Where its last chunk was posted, and with which number. */
    @Nullable
    Channel channel;

    long chunk;

    ChunkBuffer(int offset) {
        this.offset = offset;
    }

    boolean isFree() {
        return channel == null || channel.laggard(chunk) == Channel.NOBODY;
    }
}
