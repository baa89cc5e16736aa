package io.rankwire.internal.control;

import java.time.Duration;

/**
 * Decides from the kernel's count of unanswered packets when a TCP connection's other host is cut off. Not thread-safe.
 *
 * <p>Time alone does not tell. The kernel doubles its pause after each retransmission, so after a partition of 26 s it
 * next tries at 51 s. A host is cut off only when a packet sent after the time-out has gone unanswered too.
 */
public final class Silence {
    /** For the answer to that packet, which may first have to wait a second for ARP. */
    private static final long ANSWER_NS = 2_000_000_000;

    /** Linux allows no more. */
    private static final int MAX_PROBES = 127;

    private static final int MAX_SECONDS = Short.MAX_VALUE;

    private final long timeoutNs;
    private int unanswered;
    private long sinceNs;

    /** The count when the time-out had passed, or -1 before that. */
    private int unansweredAtTimeout = -1;

    private boolean triedLate;
    private long triedLateNs;

    /**
     * The keep-alives that apply the same rule to an idle connection. A partition may begin just before the first probe,
     * so the probes alone span the time-out.
     */
    public record KeepAlive(int idleSeconds, int intervalSeconds, int probes) {
        public static KeepAlive of(Duration timeout) {
            long seconds = Math.ceilDiv(timeout.toMillis(), 1000);
            int interval = Math.clamp(Math.ceilDiv(seconds, 30), 1, MAX_SECONDS);
            return new KeepAlive(
                    Math.clamp(seconds / 5, 1, MAX_SECONDS),
                    interval,
                    Math.clamp(Math.ceilDiv(seconds, interval) + 2, 2, MAX_PROBES));
        }
    }

    public Silence(Duration timeout) {
        this.timeoutNs = timeout.toNanos();
    }

    /** Takes the present count of retransmissions or probes since the last answer. Call it about once a second. */
    public boolean isCutOff(int count, long nowNs) {
        if (unanswered == 0 || count < unanswered) {
            sinceNs = nowNs;
            unansweredAtTimeout = -1;
            triedLate = false;
        }
        unanswered = count;
        if (count == 0 || nowNs - sinceNs < timeoutNs) return false;
        if (unansweredAtTimeout < 0) unansweredAtTimeout = count;
        if (!triedLate && count > unansweredAtTimeout) {
            triedLate = true;
            triedLateNs = nowNs;
        }
        return triedLate && nowNs - triedLateNs >= ANSWER_NS;
    }
}
