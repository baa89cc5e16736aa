package io.rankwire.internal.api.request;

import io.rankwire.Communicator;
import io.rankwire.Status;

/** What was received. */
public record MessageStatus(int source, int tag, long count, long bytes) implements Status {
    public static final Status NONE = new MessageStatus(Communicator.NO_RANK, Communicator.ANY_TAG, 0, 0);

    @Override
    public String toString() {
        return "Status[source=" + source + ", tag=" + tag + ", count=" + count + ", bytes=" + bytes + "]";
    }
}
