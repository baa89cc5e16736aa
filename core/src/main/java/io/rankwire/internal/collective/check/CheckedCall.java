package io.rankwire.internal.collective.check;

import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.progress.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the mismatch check needs to know of an unfinished call. */
public interface CheckedCall {
    int sequence();

    /** A digest of all calls before it. */
    int label();

    long signature();

    ElementType type();

    String title();

    @Nullable
    Failure failure();

    /** The ranks of the communicator that it waits for. */
    List<Integer> awaited();
}
