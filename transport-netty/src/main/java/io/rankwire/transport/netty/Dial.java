package io.rankwire.transport.netty;

import io.rankwire.internal.net.Device;
import io.rankwire.internal.net.NetPath;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The attempts to connect one lane: to the rail's address, and failing that to the peer's others.
 *
 * <p>Only the peer's kernel has to answer in time. The peer itself may be paused for as long as it likes.
 */
final class Dial {
    /** A listener drops a connection that it has too many of, or whose dialler was paused, so one drop means little. */
    private static final int MAX_DROPS = 10;

    private static final long FIRST_RETRY_NS = 5_000_000;
    private static final long CROSSED_RETRY_NS = 1_000_000_000;

    final TcpLane lane;
    private final Connector connector;
    private final NetPath path;
    private final int port;
    private final long patienceNs;
    private final Handshake.Hello hello;
    private final List<InetAddress> addresses = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private @Nullable Handshake handshake;
    private int drops;

    /** When to give up on the kernel's answer, or with no attempt under way to make the next. */
    private long dueNs;

    Dial(Connector connector, TcpLane lane, int rank, NetPath path, int port, long timeoutNs) {
        this.connector = connector;
        this.lane = lane;
        this.path = path;
        this.port = port;
        hello = new Handshake.Hello(rank, lane.peer, lane.rail);
        addresses.add(path.remote().address());
        addresses.addAll(path.detours());
        patienceNs = timeoutNs / Math.min(addresses.size(), 3);
    }

    void attempt() {
        boolean bound = failures.isEmpty()
                && path.direct()
                && !path.isLoopback()
                && path.local().role() != Device.Role.ADVERTISED;
        dueNs = connector.nanoTime() + patienceNs;
        try {
            var target = new InetSocketAddress(addresses.get(failures.size()), port);
            handshake = connector.dial(bound ? path.local().address() : null, target);
            handshake.stream.onReady(this::advance);
        } catch (IOException e) {
            tryNextAddress(e.getMessage());
        }
    }

    /** Whether the peer may already have accepted this connection. */
    boolean hasSaidHello() {
        return handshake != null && handshake.hasSaidHello();
    }

    void onTick(long nowNs) {
        if (handshake != null) advance();
        if (lane.state() != TcpLane.State.UNCONNECTED || nowNs - dueNs < 0) return;
        if (handshake == null) attempt();
        else if (!handshake.stream.isConnected()) tryNextAddress("no answer in " + patienceNs / 1_000_000 + " ms");
    }

    void hangUp() {
        if (handshake != null) handshake.stream.close();
        handshake = null;
    }

    private void advance() {
        Handshake current = handshake;
        if (current == null) return;
        try {
            switch (current.awaitVerdict(hello)) {
                case null -> {}
                case ACCEPTED -> {
                    handshake = null;
                    connector.establish(lane, current.stream);
                }
                case CROSSED -> retryAfter(CROSSED_RETRY_NS);
                case REFUSED -> connector.giveUp(lane, "the peer has given up on this rank");
            }
        } catch (IOException e) {
            if (current.stream.isConnected() && drops < MAX_DROPS) retryAfter(FIRST_RETRY_NS << drops++);
            else tryNextAddress(e.getMessage());
        }
    }

    private void retryAfter(long delayNs) {
        hangUp();
        dueNs = connector.nanoTime() + delayNs;
    }

    private void tryNextAddress(@Nullable String reason) {
        hangUp();
        drops = 0;
        failures.add(
                failures.isEmpty()
                        ? String.valueOf(reason)
                        : "at " + addresses.get(failures.size()).getHostAddress() + ", " + reason);
        if (failures.size() < addresses.size()) attempt();
        else connector.giveUp(lane, "cannot connect: " + String.join("; ", failures));
    }
}
