package io.rankwire.internal.collective.check;

import io.rankwire.internal.progress.Failure;
import org.jspecify.annotations.Nullable;

/** A communicator's collective calls, as its mismatch check sees and fails them. */
public interface CheckedCalls {
    /** The oldest that is unfinished, or null. */
    @Nullable
    CheckedCall oldest();

    /** Fails the calls from this one on, here and on all other ranks. */
    void failEverywhere(int fromSequence, Failure cause);

    /** Fails them on this rank alone, and returns whether that was news. */
    boolean failHere(int fromSequence, Failure cause);

    /** What has failed the call with this number, or null. */
    @Nullable
    Failure failureOf(int sequence);

    /** Such as {@code allReduce #12 on world}. */
    String title(String method, long number);
}
