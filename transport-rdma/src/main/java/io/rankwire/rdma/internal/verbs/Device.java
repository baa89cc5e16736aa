package io.rankwire.rdma.internal.verbs;

import org.jspecify.annotations.Nullable;

/** One active port of an opened adapter. */
public interface Device extends AutoCloseable {
    PortFacts facts();

    ProtectionDomain allocateDomain();

    /** Takes the oldest event of this port or its queues, or returns null. */
    @Nullable
    AsyncEvent nextEvent();

    /** {@code onEvent} runs on some other thread, once after each {@link CompletionQueue#requestEvent}. */
    CompletionQueue createCompletionQueue(int entries, Runnable onEvent);

    @Override
    void close();
}
