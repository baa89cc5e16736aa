package io.rankwire.transport.netty;

import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.net.Directory;
import io.rankwire.spi.TransportContext;
import io.rankwire.transport.netty.Dial.Occasion;
import io.rankwire.transport.netty.Handshake.Verdict;
import io.rankwire.transport.netty.socket.Sockets;
import io.rankwire.transport.netty.socket.Stream;
import io.rankwire.transport.netty.socket.Tls;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Gives each lane one proved connection at a time, whichever end asks for it. */
final class Connector implements AutoCloseable {
    /** Past this many, the oldest is dropped: silent strangers cannot keep a rank out. */
    static final int MAX_UNPROVED = 128;

    private static final int ACCEPTS_PER_POLL = 16;

    /** A caller that is never accepted would take this rank for paused, and wait for ever. */
    private static final long ACCEPT_PATIENCE_NS = 3_000_000_000L;

    /** So many connections in a row must carry nothing, besides the host time-out, before a lane is given up for that. */
    private static final int MAX_STUCK_CONNECTIONS = 3;

    private final TransportContext context;
    private final Directory directory;
    private final Sockets sockets;
    private final Lanes lanes;
    private final long timeoutNs;
    private final MemorySegment scratch = Arena.ofAuto().allocate(Handshake.HELLO_BYTES);
    private final Map<TcpLane, Dial> dials = new HashMap<>();

    /** With the time of each one's arrival, the oldest first. */
    private final SequencedMap<Opening, Long> unproved = new LinkedHashMap<>();

    private final Notices notices;

    /** Ends this transport's address, and tells it from an earlier or later one at the same port. */
    private final int incarnation = ByteBuffer.wrap(Secrets.random()).getInt();

    private List<byte[]> addresses = List.of();
    private @Nullable Tls tls;
    private boolean acceptFails;
    private long failingSinceNs;

    Connector(TransportContext context, Directory directory, Sockets sockets, Lanes lanes, long timeoutNs) {
        this.context = context;
        this.directory = directory;
        this.sockets = sockets;
        this.lanes = lanes;
        this.timeoutNs = timeoutNs;
        notices = new Notices(context.rank());
    }

    byte[] address(int port) {
        byte[] entry = directory.entry(port);
        return ByteBuffer.allocate(entry.length + Integer.BYTES)
                .put(entry)
                .putInt(incarnation)
                .array();
    }

    void meet(List<byte[]> all) {
        addresses = all;
    }

    /** Must come before the first connection, if any peer needs TLS. */
    void encryptWith(Tls given) {
        tls = given;
    }

    void connect(TcpLane lane, Occasion occasion) {
        Dial dial = dials.get(lane);
        if (dial != null) {
            if (occasion != Occasion.RETURN) dial.insist();
            return;
        }
        var path = directory.rails(lane.peer).get(lane.rail);
        dial = new Dial(this, lane, occasion, path, directory.port(lane.peer), timeoutNs);
        dials.put(lane, dial);
        dial.attempt();
    }

    boolean dialsInVain(TcpLane lane) {
        Dial dial = dials.get(lane);
        return dial != null && dial.isInVain();
    }

    boolean isDialling() {
        return !dials.isEmpty();
    }

    void acceptCallers() {
        for (int i = 0; i < ACCEPTS_PER_POLL; i++) {
            Stream stream;
            try {
                stream = sockets.accept();
            } catch (IOException abortedOrOutOfDescriptors) {
                onAcceptFailed(abortedOrOutOfDescriptors);
                return;
            }
            acceptFails = false;
            if (stream == null) return;
            if (unproved.size() == MAX_UNPROVED) drop(unproved.firstEntry().getKey());
            var opening = new Opening(stream, tls, context.secret(), scratch);
            unproved.put(opening, nanoTime());
            stream.onReady(() -> hear(opening));
            hear(opening);
        }
    }

    private void onAcceptFailed(IOException cause) {
        if (!unproved.isEmpty()) drop(unproved.firstEntry().getKey());
        if (!acceptFails) failingSinceNs = nanoTime();
        acceptFails = true;
        if (nanoTime() - failingSinceNs < ACCEPT_PATIENCE_NS) return;
        acceptFails = false;
        sockets.stopListening();
        // A logger would have to open files.
        System.err.println("rankwire: rank " + context.rank() + " cannot accept TCP connections (" + cause.getMessage()
                + "), so ranks that dial it will fail; raise the limit on open files (ulimit -n)");
    }

    void onTick(long nowNs) {
        if (acceptFails) acceptCallers();
        while (!unproved.isEmpty() && nowNs - unproved.firstEntry().getValue() > timeoutNs) {
            drop(unproved.firstEntry().getKey());
        }
        if (dials.isEmpty()) return;
        for (Dial dial : List.copyOf(dials.values())) dial.onTick(nowNs);
    }

    void stopDialling(TcpLane lane) {
        Dial dial = dials.remove(lane);
        if (dial != null) dial.stop();
    }

    Opening dial(TcpLane lane, @Nullable InetAddress from, InetSocketAddress to) throws IOException {
        Tls needed = directory.needsTls(lane.peer) ? Objects.requireNonNull(tls) : null;
        return new Opening(sockets.dial(from, to), needed, context.secret(), scratch);
    }

    /** The position in a hello must hold until the answer, so the lane's old connection ends here. */
    Handshake.Hello hello(TcpLane lane) {
        lane.hangUp();
        long stamp = lane.lifeline.nextStamp(context.rank() < lane.peer);
        return new Handshake.Hello(context.rank(), lane.peer, lane.rail, pairWith(lane.peer), stamp, lane.received());
    }

    /** For a connection that this end has dialled. */
    void onAccepted(TcpLane lane, Stream stream, long position, InetAddress address, boolean detour) {
        Lifeline line = lane.lifeline;
        if (line.connections > 0) notices.onResumed(lane, address, detour, nanoTime());
        if (detour && line.detour == null) line.returnNs = Lookout.nextReturnNs(line, nanoTime());
        line.detour = detour ? address : null;
        establish(lane, stream, position);
    }

    void giveUp(TcpLane lane, String reason) {
        stopDialling(lane);
        lane.fail(reason);
    }

    long nanoTime() {
        return context.nanoTime();
    }

    @Override
    public void close() {
        for (Dial dial : dials.values()) dial.stop();
        for (Opening opening : unproved.keySet()) opening.stream().close();
    }

    private void hear(Opening opening) {
        try {
            Handshake handshake = opening.listen();
            if (handshake == null) return;
            Handshake.Hello hello = handshake.awaitHello();
            if (hello == null) return;
            if (hello.to() == context.rank()
                    && directory.hasRail(hello.from(), hello.rail())
                    && hello.pair() == pairWith(hello.from())
                    && opening.isEncrypted() == directory.needsTls(hello.from())) {
                TcpLane lane = lanes.get(hello.from(), hello.rail());
                Verdict verdict = lane.hasEnded()
                        ? Verdict.REFUSED
                        : hello.stamp() > lane.lifeline.stamp ? Verdict.ACCEPTED : Verdict.CROSSED;
                handshake.sendAnswer(new Handshake.Answer(verdict, lane.lifeline.stamp, lane.received()));
                if (verdict == Verdict.ACCEPTED) {
                    unproved.remove(opening);
                    lane.lifeline.stamp = hello.stamp();
                    lane.lifeline.detour = null;
                    establish(lane, opening.stream(), hello.received());
                    return;
                }
            }
        } catch (IOException stranger) {
            // It learns nothing, and the job's log stays quiet.
        }
        drop(opening);
    }

    private void establish(TcpLane lane, Stream stream, long position) {
        stopDialling(lane);
        Lifeline line = lane.lifeline;
        line.connections++;
        line.trouble = null;
        if (position != line.stuckAt) {
            line.stuckConnections = 0;
            line.stuckSinceNs = nanoTime();
        }
        boolean owed = lane.hasFramesAfter(position);
        line.stuckAt = owed ? position : -1;
        lane.attach(stream, position);
        // A path that loses only long packets would otherwise be resumed for ever.
        if (owed && ++line.stuckConnections > MAX_STUCK_CONNECTIONS && nanoTime() - line.stuckSinceNs > timeoutNs) {
            lane.fail("its connections have carried no data for " + timeoutNs / 1_000_000_000
                    + " s, though new ones can be made; check the MTU along the path");
        }
    }

    private int pairWith(int peer) {
        byte[] address = addresses.get(peer);
        return incarnation ^ ByteBuffer.wrap(address).getInt(address.length - Integer.BYTES);
    }

    private void drop(Opening opening) {
        unproved.remove(opening);
        opening.stream().close();
    }
}
