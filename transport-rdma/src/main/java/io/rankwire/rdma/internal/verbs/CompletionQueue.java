package io.rankwire.rdma.internal.verbs;

/** Where work requests end. One that overflows is lost for good. */
public interface CompletionQueue extends AutoCloseable {
    /** Takes the oldest completion, and returns false if there is none. */
    boolean poll(WorkCompletion into);

    /** Asks for an event at the next completion. Those that are there already raise none, so poll afterwards. */
    void requestEvent();

    @Override
    void close();
}
