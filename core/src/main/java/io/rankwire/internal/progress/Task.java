package io.rankwire.internal.progress;

import io.rankwire.spi.Transport;

/** Work of the layer above that the engine drives, outside any transport's poll. */
public interface Task {
    /** Does what can be done without waiting, and returns a count of it. */
    int advance();

    /** For a task that is polled: as {@link Transport#arm()}, and called after it. */
    default long arm() {
        return Transport.UNTIL_WOKEN;
    }
}
