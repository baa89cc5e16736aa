package io.rankwire.internal.progress;

import org.jspecify.annotations.Nullable;

/**
 * Why an operation did not succeed. The API turns it into an exception on the caller's thread.
 *
 * @param rank the rank at fault, or -1
 * @param detail the rest of a sentence that begins with that rank, for {@link Kind#DIED} and {@link Kind#CLOSED}, and
 *     otherwise the whole reason
 */
public record Failure(
        Kind kind, int rank, String detail, @Nullable Throwable cause) {
    public static final Failure CANCELLED = new Failure(Kind.CANCELLED, -1, "it was cancelled");
    public static final Failure JOB_CLOSED = new Failure(Kind.CANCELLED, -1, "the job was closed before it finished");
    public static final Failure MEMORY_CLOSED = new Failure(
            Kind.OTHER, -1, "its arena was closed while it was pending; await a request before freeing its memory");

    public static final Failure UNREADABLE = new Failure(
            Kind.OTHER,
            -1,
            "the sender could not read the message, most likely as its arena was closed or its GPU failed");

    /** A receive with a signature met a message with another, or of another size. The receive has the details. */
    public static final Failure FOREIGN_MESSAGE = new Failure(Kind.MISMATCH, -1, "the message is for another call");

    /** The message was longer than the receive, which has both sizes. */
    public static final Failure TRUNCATED = new Failure(Kind.MISFIT, -1, "the message is too long");

    /** The message had another type than the receive, which has both. */
    public static final Failure WRONG_TYPE = new Failure(Kind.MISFIT, -1, "the message has another type");

    /** The kinds that callers tell apart. The ordinal travels in notices, so new ones go last. */
    public enum Kind {
        DIED,
        CLOSED,
        MISMATCH,
        /** A message did not fit its receive, and is consumed all the same. */
        MISFIT,
        CANCELLED,
        OTHER,
        /** Its rank is one that the revoking member knew to be lost, or -1. */
        REVOKED
    }

    public Failure(Kind kind, int rank, String detail) {
        this(kind, rank, detail, null);
    }
}
