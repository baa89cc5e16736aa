package io.rankwire.rdma.internal.verbs;

/** One active port of an opened adapter. */
public interface Device extends AutoCloseable {
    PortFacts facts();

    ProtectionDomain allocateDomain();

    /** {@code onEvent} runs on some other thread, once after each {@link CompletionQueue#requestEvent}. */
    CompletionQueue createCompletionQueue(int entries, Runnable onEvent);

    @Override
    void close();
}
