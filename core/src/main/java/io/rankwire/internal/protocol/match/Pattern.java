package io.rankwire.internal.protocol.match;

import io.rankwire.internal.protocol.wire.Wire;

/** Which of a receive's source and tag are wildcards, as bits. */
final class Pattern {
    static final int EXACT = 0;
    static final int ANY_SOURCE = 1;
    static final int ANY_TAG = 2;
    static final int COUNT = 4;

    private Pattern() {}

    static int of(Receive receive) {
        return of(receive.peer == Transfer.ANY, receive.takesAnyTag());
    }

    static int of(boolean anySource, boolean anyTag) {
        return (anySource ? ANY_SOURCE : 0) | (anyTag ? ANY_TAG : 0);
    }

    /** The key under which receives of a pattern wait for a message's. */
    static long keyIn(int pattern, long key) {
        return (pattern & ANY_TAG) == 0 ? key : Wire.anyTag(key);
    }

    static int sourceIn(int pattern, int source) {
        return (pattern & ANY_SOURCE) == 0 ? source : Transfer.ANY;
    }
}
