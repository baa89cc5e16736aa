package io.rankwire.transport.netty;

import io.rankwire.internal.net.NetPath;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The attempts to connect one lane: to the rail's address, and failing that to the peer's others.
 *
 * <p>Only the peer's kernel has to answer in time. The peer itself may be paused for as long as it likes. An address that
 * is silent may be behind a partition, so it is given up only after an attempt that began past the host time-out.
 */
final class Dial {
    /** A listener drops a connection that it has too many of, or whose dialler was paused, so one drop means little. */
    private static final int MAX_DROPS = 10;

    private static final long FIRST_RETRY_NS = 5_000_000;
    private static final long CROSSED_RETRY_NS = 1_000_000_000;

    /** An address without a route fails at once, and must not be tried in a tight loop. */
    private static final long ROUND_PAUSE_NS = 250_000_000;

    /** Long enough for the kernel to repeat its SYN twice, after which it would pause for longer and longer. */
    private static final long PATIENCE_NS = 4_000_000_000L;

    final TcpLane lane;
    private final Connector connector;
    private final NetPath path;
    private final int port;
    private final long patienceNs;
    private final long deadlineNs;
    private final Handshake.Hello hello;

    /** Those that are not given up, and the one whose turn it is. */
    private final List<InetAddress> addresses = new ArrayList<>();

    private int turn;

    private final Map<InetAddress, String> failures = new LinkedHashMap<>();
    private @Nullable Opening opening;
    private int drops;
    private long attemptedNs;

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
        patienceNs = Math.min(timeoutNs, PATIENCE_NS);
        deadlineNs = connector.nanoTime() + timeoutNs;
    }

    void attempt() {
        InetAddress address = addresses.get(turn);
        InetAddress source = address.equals(path.remote().address()) ? path.source() : null;
        attemptedNs = connector.nanoTime();
        dueNs = attemptedNs + patienceNs;
        try {
            opening = connector.dial(lane, source, new InetSocketAddress(address, port));
            opening.stream().onReady(this::advance);
        } catch (IOException e) {
            tryNextAddress(e.getMessage(), mayPass(e));
        }
    }

    /** Whether the peer may already have accepted this connection. */
    boolean hasSaidHello() {
        return opening != null && opening.hasSaidHello();
    }

    void onTick(long nowNs) {
        if (opening != null) advance();
        if (lane.state() != TcpLane.State.UNCONNECTED || addresses.isEmpty() || nowNs - dueNs < 0) return;
        if (opening == null) attempt();
        else if (!opening.stream().isConnected()) tryNextAddress("no answer", true);
        else if (opening.stream().isCutOff(nowNs)) tryNextAddress("its host has stopped answering", false);
    }

    void hangUp() {
        if (opening != null) opening.stream().close();
        opening = null;
    }

    private void advance() {
        Opening current = opening;
        if (current == null) return;
        try {
            Handshake handshake = current.announce();
            switch (handshake == null ? null : handshake.awaitVerdict(hello)) {
                case null -> {}
                case ACCEPTED -> {
                    opening = null;
                    connector.establish(lane, current.stream());
                }
                case CROSSED -> retryAfter(CROSSED_RETRY_NS);
                case REFUSED -> connector.giveUp(lane, "the peer has given up on this rank");
            }
        } catch (IOException e) {
            boolean connected = current.stream().isConnected();
            if (connected && drops < MAX_DROPS) retryAfter(FIRST_RETRY_NS << drops++);
            else tryNextAddress(e.getMessage(), !connected && mayPass(e));
        }
    }

    /** A refusal comes from a host that is there. NIO has no type of its own for a network without a route. */
    private static boolean mayPass(IOException e) {
        return e instanceof NoRouteToHostException
                || (e instanceof SocketException && !(e instanceof ConnectException));
    }

    private void retryAfter(long delayNs) {
        hangUp();
        dueNs = connector.nanoTime() + delayNs;
    }

    private void tryNextAddress(@Nullable String reason, boolean mayPass) {
        hangUp();
        drops = 0;
        InetAddress address = addresses.get(turn);
        String cause = reason == null ? "no route" : reason;
        failures.put(
                address,
                address.equals(path.remote().address()) ? cause : "at " + address.getHostAddress() + ", " + cause);
        if (mayPass && attemptedNs - deadlineNs < 0) turn++;
        else addresses.remove(turn);
        if (addresses.isEmpty()) {
            connector.giveUp(lane, "cannot connect: " + String.join("; ", failures.values()));
        } else if (turn < addresses.size()) {
            attempt();
        } else {
            turn = 0;
            retryAfter(ROUND_PAUSE_NS);
        }
    }
}
