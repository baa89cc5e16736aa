package io.rankwire.launcher.job;

import io.rankwire.internal.control.Frame;
import java.util.function.Consumer;

/** {@code jrun}'s hold on one host's agent. */
public interface AgentHandle {
    /** Starts the agent and its ranks. {@code receiver} gets its frames from any thread, and any failure as BROKEN. */
    void start(Consumer<Frame> receiver);

    /** Never blocks. */
    void send(Frame frame);

    /** Tells the agent to end what remains and clean up. Never blocks. */
    void finish();

    /** Waits, after {@link #finish}, for a bounded time. */
    void awaitEnd();
}
