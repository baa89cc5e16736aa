package io.rankwire.transport.netty;

import io.rankwire.internal.net.NetPath;
import io.rankwire.transport.netty.socket.Stream;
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
 * The attempts to give one lane a connection: to the rail's address, and failing that to the peer's others.
 *
 * <p>Only the peer's kernel has to answer in time. The peer itself may be paused for as long as it likes. An address that
 * is silent may be behind a partition, so it is given up only after an attempt that began past the host time-out.
 */
final class Dial {
    /** Why a lane is dialled, which says where to begin and what a refusal means. */
    enum Occasion {
        FIRST_USE,
        /** Its connection was closed in good order, as by the end of a process. A refusal confirms that. */
        END,
        /** What has reset its connection may refuse new ones for a while too, so a refusal counts as silence. */
        RESET,
        /** Its connection is still there, but gets no answer. */
        SILENCE,
        /** That has lasted for the host time-out already, so each address gets one attempt. */
        TIME_OUT,
        /** It works, on a detour. The rail's own address gets one attempt, whose failure changes nothing. */
        RETURN
    }

    /** A listener drops a connection that it has too many of, or whose dialler was paused, so one drop means little. */
    private static final int MAX_DROPS = 10;

    /** A reset that strikes while the kernels connect looks like a refusal. */
    private static final int MAX_REFUSALS = 4;

    private static final long FIRST_RETRY_NS = 5_000_000;
    private static final long CROSSED_RETRY_NS = 1_000_000_000;

    /** An address without a route fails at once, and must not be tried in a tight loop. */
    private static final long ROUND_PAUSE_NS = 250_000_000;

    /** A connection that stands for so long without a word is to a paused peer, whose host is there. */
    private static final long STANDING_NS = 250_000_000;

    /** Long enough for the kernel to repeat its SYN twice, after which it would pause for longer and longer. */
    private static final long PATIENCE_NS = 4_000_000_000L;

    final TcpLane lane;
    private final Connector connector;
    private final NetPath path;
    private final int port;
    private final long timeoutNs;
    private Occasion occasion;
    private long deadlineNs;

    /** Those that are not given up, and the one whose turn it is. */
    private final List<InetAddress> addresses = new ArrayList<>();

    private int turn;

    private final Map<InetAddress, String> failures = new LinkedHashMap<>();
    private @Nullable Opening opening;
    private boolean stopped;
    private int drops;
    private long attemptedNs;

    /** When to give up on the kernel's answer, or with no attempt under way to make the next. */
    private long dueNs;

    Dial(Connector connector, TcpLane lane, Occasion occasion, NetPath path, int port, long timeoutNs) {
        this.connector = connector;
        this.lane = lane;
        this.occasion = occasion;
        this.path = path;
        this.port = port;
        this.timeoutNs = timeoutNs;
        addresses.add(path.remote().address());
        if (occasion != Occasion.RETURN) addresses.addAll(path.detours());
        boolean once = occasion == Occasion.RETURN || occasion == Occasion.TIME_OUT;
        deadlineNs = connector.nanoTime() + (once ? 0 : timeoutNs);
        // Begin with the address in use, or after it if that is what fails.
        int inUse = Math.max(0, addresses.indexOf(lane.lifeline.detour));
        boolean silent = occasion == Occasion.SILENCE || occasion == Occasion.TIME_OUT;
        turn = (inUse + (silent ? 1 : 0)) % addresses.size();
    }

    void attempt() {
        InetAddress address = addresses.get(turn);
        attemptedNs = connector.nanoTime();
        dueNs = attemptedNs + Math.min(timeoutNs, PATIENCE_NS);
        try {
            opening = connector.dial(lane, isOwn(address) ? path.source() : null, new InetSocketAddress(address, port));
            opening.stream().onReady(this::advance);
        } catch (IOException e) {
            onFailure(e, false);
        }
    }

    /** Says that the lane depends on this dial from now on. */
    void insist() {
        if (occasion != Occasion.RETURN) return;
        occasion = Occasion.RESET;
        addresses.addAll(path.detours());
        deadlineNs = connector.nanoTime() + timeoutNs;
    }

    /** Whether the lane depends on it, and the peer's kernel does not answer it either. */
    boolean isInVain() {
        return occasion != Occasion.RETURN
                && (opening == null || !opening.stream().isConnected());
    }

    void onTick(long nowNs) {
        if (opening != null) advance();
        if (stopped) return;
        if (opening == null) {
            if (nowNs - dueNs >= 0) attempt();
        } else if (!opening.stream().isConnected()) {
            if (nowNs - dueNs >= 0) tryNextAddress("no answer", true);
        } else if (opening.stream().health(nowNs) != Stream.Health.ANSWERING) {
            tryNextAddress("its host has stopped answering", true);
        } else if (nowNs - attemptedNs > STANDING_NS && occasion != Occasion.RETURN) {
            deadlineNs = nowNs + timeoutNs;
            drops = 0;
        }
    }

    void stop() {
        stopped = true;
        hangUp();
    }

    private void hangUp() {
        if (opening != null) opening.stream().close();
        opening = null;
    }

    private void advance() {
        Opening current = opening;
        if (current == null) return;
        if (lane.hasEnded()) {
            connector.stopDialling(lane);
            return;
        }
        Handshake.Answer answer;
        try {
            Handshake handshake = current.announce();
            answer = handshake == null ? null : handshake.awaitAnswer(this::hello);
        } catch (IOException e) {
            onFailure(e, current.stream().isConnected());
            return;
        }
        if (answer == null) return;
        lane.lifeline.onPeerStamp(answer.stamp());
        switch (answer.verdict()) {
            case ACCEPTED -> {
                opening = null;
                InetAddress address = addresses.get(turn);
                connector.onAccepted(lane, current.stream(), answer.received(), address, !isOwn(address));
            }
            case CROSSED -> retryAfter(CROSSED_RETRY_NS);
            case REFUSED -> {
                lane.acknowledge(answer.received());
                connector.giveUp(lane, Frames.GIVEN_UP_TEXT);
            }
        }
    }

    private Handshake.Hello hello() {
        insist();
        return connector.hello(lane);
    }

    private void onFailure(IOException e, boolean connected) {
        // NIO has no type of its own for a network without a route.
        boolean unrouted = !connected
                && (e instanceof NoRouteToHostException
                        || (e instanceof SocketException && !(e instanceof ConnectException)));
        if (!unrouted && drops < (connected ? MAX_DROPS : MAX_REFUSALS)) retryAfter(FIRST_RETRY_NS << drops++);
        else tryNextAddress(e.getMessage(), unrouted || occasion == Occasion.RESET || occasion == Occasion.SILENCE);
    }

    private boolean isOwn(InetAddress address) {
        return address.equals(path.remote().address());
    }

    private void retryAfter(long delayNs) {
        hangUp();
        dueNs = connector.nanoTime() + delayNs;
    }

    private void tryNextAddress(@Nullable String reason, boolean mayPass) {
        hangUp();
        if (occasion == Occasion.RETURN) {
            connector.stopDialling(lane);
            return;
        }
        drops = 0;
        InetAddress address = addresses.get(turn);
        String cause = reason == null ? "no route" : reason;
        failures.put(address, isOwn(address) ? cause : "at " + address.getHostAddress() + ", " + cause);
        if (mayPass && attemptedNs - deadlineNs < 0) turn++;
        else addresses.remove(turn);
        if (addresses.isEmpty()) {
            IOException trouble = lane.lifeline.trouble;
            connector.giveUp(
                    lane,
                    (trouble == null ? "cannot connect: " : trouble.getMessage() + ", and cannot connect again: ")
                            + String.join("; ", failures.values()));
        } else if (turn < addresses.size()) {
            attempt();
        } else {
            turn = 0;
            retryAfter(ROUND_PAUSE_NS);
        }
    }
}
