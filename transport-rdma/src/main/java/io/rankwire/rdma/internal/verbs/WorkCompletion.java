package io.rankwire.rdma.internal.verbs;

/** How a work request ended. Reused. */
public final class WorkCompletion {
    public long id;
    public CompletionStatus status = CompletionStatus.SUCCESS;
    public int queuePair;

    /** The length of a message that was received. */
    public int bytes;

    public WorkCompletion set(long id, CompletionStatus status, int queuePair, int bytes) {
        this.id = id;
        this.status = status;
        this.queuePair = queuePair;
        this.bytes = bytes;
        return this;
    }
}
