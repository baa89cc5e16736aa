package io.rankwire.transport.netty;

import io.rankwire.internal.net.Directory;
import io.rankwire.spi.TransportContext;
import io.rankwire.transport.netty.Handshake.Verdict;
import io.rankwire.transport.netty.socket.Sockets;
import io.rankwire.transport.netty.socket.Stream;
import io.rankwire.transport.netty.socket.Tls;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Gives each lane one proved connection, whichever end asks for it. If both have asked, the lower rank's is kept. */
final class Connector implements AutoCloseable {
    /** Past this many, the oldest is dropped: silent strangers cannot keep a rank out. */
    static final int MAX_UNPROVED = 128;

    private static final int ACCEPTS_PER_POLL = 16;

    /** A caller that is never accepted would take this rank for paused, and wait for ever. */
    private static final long ACCEPT_PATIENCE_NS = 3_000_000_000L;

    private final TransportContext context;
    private final Directory directory;
    private final Sockets sockets;
    private final Lanes lanes;
    private final long timeoutNs;
    private final MemorySegment scratch = Arena.ofAuto().allocate(Handshake.HELLO_BYTES);
    private final Map<TcpLane, Dial> dials = new HashMap<>();

    /** With the time of each one's arrival, the oldest first. */
    private final SequencedMap<Opening, Long> unproved = new LinkedHashMap<>();

    private @Nullable Tls tls;
    private boolean acceptFails;
    private long failingSinceNs;

    Connector(TransportContext context, Directory directory, Sockets sockets, Lanes lanes, long timeoutNs) {
        this.context = context;
        this.directory = directory;
        this.sockets = sockets;
        this.lanes = lanes;
        this.timeoutNs = timeoutNs;
    }

    /** Must come before the first connection, if any peer needs TLS. */
    void encryptWith(Tls given) {
        tls = given;
    }

    void connect(TcpLane lane) {
        if (lane.state() != TcpLane.State.UNCONNECTED || dials.containsKey(lane)) return;
        var path = directory.rails(lane.peer).get(lane.rail);
        var dial = new Dial(this, lane, context.rank(), path, directory.port(lane.peer), timeoutNs);
        dials.put(lane, dial);
        dial.attempt();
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
        if (dial != null) dial.hangUp();
    }

    Opening dial(TcpLane lane, @Nullable InetAddress from, InetSocketAddress to) throws IOException {
        Tls needed = directory.needsTls(lane.peer) ? Objects.requireNonNull(tls) : null;
        return new Opening(sockets.dial(from, to), needed, context.secret(), scratch);
    }

    void establish(TcpLane lane, Stream stream) {
        stopDialling(lane);
        lane.attach(stream);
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
        for (Dial dial : dials.values()) dial.hangUp();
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
                    && opening.isEncrypted() == directory.needsTls(hello.from())) {
                TcpLane lane = lanes.get(hello.from(), hello.rail());
                Verdict verdict = judge(lane);
                handshake.sendVerdict(verdict);
                if (verdict == Verdict.ACCEPTED) {
                    unproved.remove(opening);
                    establish(lane, opening.stream());
                    return;
                }
            }
        } catch (IOException stranger) {
            // It learns nothing, and the job's log stays quiet.
        }
        drop(opening);
    }

    private Verdict judge(TcpLane lane) {
        return switch (lane.state()) {
            case UNCONNECTED -> {
                Dial own = dials.get(lane);
                yield own != null && own.hasSaidHello() && context.rank() < lane.peer
                        ? Verdict.CROSSED
                        : Verdict.ACCEPTED;
            }
            case CLEAR, GATHERING, BLOCKED -> Verdict.CROSSED;
            case FAILING, CLOSED -> Verdict.REFUSED;
        };
    }

    private void drop(Opening opening) {
        unproved.remove(opening);
        opening.stream().close();
    }
}
