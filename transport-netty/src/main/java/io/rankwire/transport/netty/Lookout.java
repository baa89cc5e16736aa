package io.rankwire.transport.netty;

import io.rankwire.transport.netty.Dial.Occasion;
import io.rankwire.transport.netty.socket.Stream;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Objects;

/** Decides when a lane needs another connection: its own has ended, has fallen silent, or takes a detour. */
final class Lookout {
    /** The pause doubles after each return, since a rail may take a connection and then lose it again. */
    private static final long FIRST_RETURN_NS = 5_000_000_000L;

    private static final int MAX_DOUBLINGS = 6;

    private final Connector connector;
    private final Duration hostTimeout;

    Lookout(Connector connector, Duration hostTimeout) {
        this.connector = connector;
        this.hostTimeout = hostTimeout;
    }

    /** When a lane that has just been given a detour, or has just tried its rail, is to try that next. */
    static long nextReturnNs(Lifeline line, long nowNs) {
        return nowNs + (FIRST_RETURN_NS << Math.min(line.returns, MAX_DOUBLINGS));
    }

    /** Call it about once a second. A silent connection is kept until another is there, since it may yet recover. */
    void check(TcpLane lane, long nowNs) {
        Stream stream = lane.connection();
        if (stream == null) return;
        Lifeline line = lane.lifeline;
        switch (stream.health(nowNs)) {
            case CUT_OFF ->
                lane.sever(
                        new SocketTimeoutException("its host has not answered for " + hostTimeout.toSeconds() + " s"));
            case SILENT -> {
                line.trouble = new IOException("no answer");
                connector.connect(lane, Occasion.SILENCE);
            }
            case ANSWERING -> {
                if (line.trouble != null) connector.stopDialling(lane);
                line.trouble = null;
                if (line.detour == null || nowNs - line.returnNs < 0) return;
                line.returns++;
                line.returnNs = nextReturnNs(line, nowNs);
                connector.connect(lane, Occasion.RETURN);
            }
        }
    }

    /** The lane has delivered all that its connection brought, and has closed it. */
    void onSevered(TcpLane lane) {
        IOException cause = Objects.requireNonNull(lane.lifeline.trouble);
        // Neither Netty nor NIO has a type for ETIMEDOUT, with which the keep-alives end.
        if (cause instanceof SocketTimeoutException
                || String.valueOf(cause.getMessage()).contains("timed out")) {
            if (connector.dialsInVain(lane)) connector.giveUp(lane, String.valueOf(cause.getMessage()));
            else connector.connect(lane, Occasion.TIME_OUT);
        } else {
            connector.connect(lane, cause instanceof EOFException || lane.isLeaving() ? Occasion.END : Occasion.RESET);
        }
    }
}
