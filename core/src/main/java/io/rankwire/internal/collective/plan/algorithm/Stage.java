package io.rankwire.internal.collective.plan.algorithm;

/**
 * What a phase of a pipeline takes for one segment.
 *
 * @param rounds those in which it keeps a member busy
 * @param firstNs the time of a segment alone
 * @param furtherNs what each segment that follows it adds
 */
public record Stage(int rounds, double firstNs, double furtherNs) {
    /** A phase that keeps its busiest member busy throughout. */
    public Stage(int rounds, double nanos) {
        this(rounds, nanos, nanos);
    }

    public double nanos(int segments) {
        return firstNs + (segments - 1) * furtherNs;
    }
}
