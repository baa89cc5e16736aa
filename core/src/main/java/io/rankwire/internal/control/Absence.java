package io.rankwire.internal.control;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what became of a rank that has no link to its coordinator, by calling its {@link Standby}. The kernel answers
 * for as long as the process exists, so a paused rank is not given up. Never blocks; not thread-safe.
 */
final class Absence implements AutoCloseable {
    /** How long refusals must last where a firewall could be making them, and how long a rank without a standby has. */
    static final long GRACE_NS = 3_000_000_000L;

    private static final long CALL_NS = 1_000_000_000;

    enum Verdict {
        NONE,
        DEAD,
        UNREACHABLE
    }

    private final @Nullable InetSocketAddress standby;
    private final boolean refusalIsDeath;
    private final long hostTimeoutNs;
    private @Nullable SocketChannel call;
    private long calledNs;
    private long lookedNs;

    /** When the rank was last known to live, moved on by the time in which this process did not look. */
    private long aliveNs;

    private boolean refused;

    Absence(@Nullable InetSocketAddress standby, boolean refusalIsDeath, Duration hostTimeout) {
        this.standby = standby;
        this.refusalIsDeath = refusalIsDeath;
        hostTimeoutNs = hostTimeout.toNanos();
        aliveNs = System.nanoTime();
        lookedNs = aliveNs;
        calledNs = aliveNs - CALL_NS;
    }

    /** Call it several times a second. */
    Verdict look(long nowNs) {
        // While this process was paused, the rank could neither resume its link nor be called.
        aliveNs += Math.max(0, nowNs - lookedNs - CALL_NS);
        lookedNs = nowNs;
        // A rank has a standby once its job has joined, and takes no further part if it loses its link before.
        if (standby == null) return nowNs - aliveNs > GRACE_NS ? Verdict.DEAD : Verdict.NONE;
        try {
            if (nowNs - calledNs >= CALL_NS) dial(standby, nowNs);
            if (call != null && call.finishConnect()) {
                aliveNs = nowNs;
                refused = false;
                close();
            }
        } catch (IOException e) {
            refused = Link.isRefusal(e);
            close();
        }
        if (refused && refusalIsDeath) return Verdict.DEAD;
        return nowNs - aliveNs > (refused ? GRACE_NS : hostTimeoutNs + 2 * CALL_NS)
                ? Verdict.UNREACHABLE
                : Verdict.NONE;
    }

    private void dial(InetSocketAddress address, long nowNs) throws IOException {
        close();
        calledNs = nowNs;
        call = SocketChannel.open();
        call.configureBlocking(false);
        call.connect(address);
    }

    @Override
    public void close() {
        if (call != null) Listener.closeQuietly(call);
        call = null;
    }
}
