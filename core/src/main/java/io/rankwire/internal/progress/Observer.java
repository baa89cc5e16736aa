package io.rankwire.internal.progress;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Is told how a rank spends its time, under the engine's lock. */
public interface Observer {
    /**
     * What an operation was.
     *
     * @param peer a rank of the communicator: the other end, or the root
     * @param tag or a collective's number
     * @param algorithm nothing for a message
     */
    record Facts(String call, String communicator, int peer, int tag, long bytes, String algorithm) {}

    /** A user's message or a collective is about to start. */
    void started(Operation operation, boolean blocking);

    /** The way to end what {@link #beginCall} began. */
    interface Timing {
        void end(Facts facts, @Nullable String failure);
    }

    /** This thread begins a blocking call. Until that ends, whatever else the thread starts is a part of it. */
    Timing beginCall(boolean collective);

    /** The program marks the start of some work. Returns what ends it. */
    Runnable beginRegion(String name);

    /** A thread has waited so long for these ranks. */
    void waited(BitSet ranks, long durationNs);

    /** Comes about once a second, unless the rank is too busy to wait. */
    void tick();
}
