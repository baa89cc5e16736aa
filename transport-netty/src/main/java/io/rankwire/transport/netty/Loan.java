package io.rankwire.transport.netty;

import io.rankwire.spi.Buffer;
import io.rankwire.spi.RemoteMemory;
import org.jspecify.annotations.Nullable;

/** The payload of a remote write, which stays in the user's memory until it is acknowledged. Reused. */
final class Loan {
    /** Its place in the lane's stream. */
    long start;

    long end;

    @Nullable
    Buffer source;

    long offset;
    RemoteMemory.@Nullable Completion completion;

    /** Whether the library has heard that it is on its way, and so may have vouched for it to the peer. */
    boolean passed;

    /** Whether its memory was closed before that, so that filler goes instead. */
    boolean spoiled;

    @Nullable
    Loan next;

    /** Tells the library, once, that later frames follow it. */
    void pass(RemoteMemory lane) {
        if (passed || completion == null) return;
        passed = true;
        completion.passed(lane, end - start, error());
    }

    /** Gives the memory back to the library. */
    void complete(RemoteMemory lane) {
        pass(lane);
        RemoteMemory.Completion done = completion;
        source = null;
        completion = null;
        if (done != null) done.moved(lane, end - start, error());
    }

    private @Nullable String error() {
        return spoiled ? "its memory was closed while it was being sent" : null;
    }
}
