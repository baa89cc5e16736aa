package io.rankwire.mpi.internal;

import io.rankwire.Codec;
import io.rankwire.Message;
import io.rankwire.PointToPoint;
import io.rankwire.Request;
import io.rankwire.Span;
import java.util.Optional;

/** A communicator's point-to-point calls. */
public final class Messages {
    private final Session session;
    private final Dialect dialect;
    private final PointToPoint peers;
    private final int size;

    Messages(Session session, PointToPoint peers, int size) {
        this.session = session;
        this.dialect = session.dialect;
        this.peers = peers;
        this.size = size;
    }

    public void send(SendMode mode, Span data, int destination, int tag) {
        if (mode == SendMode.STANDARD) peers.send(data, dialect.peer(destination, size), Dialect.sendTag(tag));
        else if (mode == SendMode.SYNCHRONOUS)
            peers.sendSync(data, dialect.peer(destination, size), Dialect.sendTag(tag));
        else sendAsync(mode, data, destination, tag);
    }

    public Pending sendAsync(SendMode mode, Span data, int destination, int tag) {
        int peer = dialect.peer(destination, size);
        var _ = Dialect.sendTag(tag);
        if (mode != SendMode.BUFFERED)
            return Pending.of(
                    mode == SendMode.STANDARD
                            ? peers.sendAsync(data, peer, tag)
                            : peers.sendSyncAsync(data, peer, tag));
        if (peer >= 0) session.sendBuffer.send(data, copy -> peers.sendAsync(copy, peer, tag));
        return Pending.DONE;
    }

    public Outcome receive(Span data, int source, int tag) {
        return dialect.outcome(peers.recv(data, dialect.source(source, size), dialect.receiveTag(tag)));
    }

    public Pending receiveAsync(Span data, int source, int tag) {
        return Pending.receive(peers.recvAsync(data, dialect.source(source, size), dialect.receiveTag(tag)), dialect);
    }

    /** Throws if a send to here would. */
    public void checkSend(int destination, int tag) {
        var _ = dialect.peer(destination, size);
        var _ = Dialect.sendTag(tag);
    }

    public void checkReceive(int source, int tag) {
        var _ = dialect.source(source, size);
        var _ = dialect.receiveTag(tag);
    }

    /** The two may be the same memory. */
    public Outcome sendReceive(Items out, int destination, int sendTag, Items in, int source, int receiveTag) {
        checkReceive(source, receiveTag);
        Span incoming = in.span();
        Pending sending = sendAsync(
                SendMode.STANDARD,
                Call.isShared(out, in) ? Memory.copyOf(out.span()) : out.span(),
                destination,
                sendTag);
        try {
            return receive(incoming, source, receiveTag);
        } finally {
            sending.await();
        }
    }

    public Outcome probe(int source, int tag) {
        return dialect.outcome(peers.probe(dialect.source(source, size), dialect.receiveTag(tag)));
    }

    public Optional<Outcome> tryProbe(int source, int tag) {
        return peers.tryProbe(dialect.source(source, size), dialect.receiveTag(tag))
                .map(dialect::outcome);
    }

    public Optional<Message> claim(int source, int tag, boolean wait) {
        int peer = dialect.source(source, size);
        return wait
                ? Optional.of(peers.claim(peer, dialect.receiveTag(tag)))
                : peers.tryClaim(peer, dialect.receiveTag(tag));
    }

    int[] swap(int[] values, int other, int tag) {
        int peer = dialect.peer(other, size);
        Request sending = peers.sendAsync(values, Codec.INTS, peer, Dialect.sendTag(tag));
        int[] received = peers.recv(Codec.INTS, peer, tag).value();
        sending.await();
        return received;
    }
}
