package io.rankwire.mpi.internal;

import static java.util.Objects.requireNonNull;

import io.rankwire.Codec;
import io.rankwire.Message;
import io.rankwire.PointToPoint;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Status;
import java.util.Optional;

/** A communicator's point-to-point calls. */
public final class Messages {
    private final Session session;
    private final Dialect dialect;
    private final PointToPoint peers;
    private final int size;
    private final RecentSpan lastSent = new RecentSpan(this::outgoing);
    private final RecentSpan lastReceived =
            new RecentSpan((items, memory) -> items.within(memory.bytes()).spanIn(memory));

    Messages(Session session, PointToPoint peers, int size) {
        this.session = session;
        this.dialect = session.dialect;
        this.peers = peers;
        this.size = size;
    }

    /** Short, as {@link #receive(Items, int, int)} is, so that it is inlined and its caller allocates no items. */
    public void send(SendMode mode, Items items, int destination, int tag) {
        send(mode, lastSent.of(items), destination, tag);
    }

    private void send(SendMode mode, Span data, int destination, int tag) {
        if (mode == SendMode.STANDARD) peers.send(data, dialect.peer(destination, size), dialect.sendTag(tag));
        else if (mode == SendMode.SYNCHRONOUS)
            peers.sendSync(data, dialect.peer(destination, size), dialect.sendTag(tag));
        else sendAsync(mode, data, destination, tag);
    }

    public Pending sendAsync(SendMode mode, Items items, int destination, int tag) {
        return sendAsync(mode, outgoing(items, Memory.of(items.buffer())), destination, tag);
    }

    public Pending sendAsync(SendMode mode, Span data, int destination, int tag) {
        int peer = dialect.peer(destination, size);
        int checked = dialect.sendTag(tag);
        if (mode != SendMode.BUFFERED)
            return Pending.of(
                    mode == SendMode.STANDARD
                            ? peers.sendAsync(data, peer, checked)
                            : peers.sendSyncAsync(data, peer, checked));
        if (peer >= 0) session.sendBuffer.send(data, copy -> peers.sendAsync(copy, peer, checked));
        return Pending.DONE;
    }

    public Outcome receive(Items items, int source, int tag) {
        return items.layout().mayOverlap(items.count())
                ? receiveStaged(items.kept(), source, tag)
                : dialect.outcome(receive(lastReceived.of(items), source, tag));
    }

    private Status receive(Span data, int source, int tag) {
        return peers.recv(data, dialect.source(source, size), dialect.receiveTag(tag));
    }

    private Outcome receiveStaged(Items items, int source, int tag) {
        return requireNonNull(receiveAsync(items, source, tag).await());
    }

    public Pending receiveAsync(Items items, int source, int tag) {
        return Pending.receive(
                items, dialect, data -> peers.recvAsync(data, dialect.source(source, size), dialect.receiveTag(tag)));
    }

    private Span outgoing(Items items, Span memory) {
        Span span = items.spanIn(memory);
        Basic basic = items.layout().basic;
        return dialect.typed() && basic != null && basic.first.bytes() > 1 ? span.as(basic.first) : span;
    }

    /** Throws if a send to here would. */
    public void checkSend(int destination, int tag) {
        var _ = dialect.peer(destination, size);
        var _ = dialect.sendTag(tag);
    }

    public void checkReceive(int source, int tag) {
        var _ = dialect.source(source, size);
        var _ = dialect.receiveTag(tag);
    }

    /** The two may be the same memory. */
    public Outcome sendReceive(Items out, int destination, int sendTag, Items in, int source, int receiveTag) {
        checkReceive(source, receiveTag);
        var _ = in.asTarget().span();
        Span data = outgoing(out, Memory.of(out.buffer()));
        Pending sending = sendAsync(
                SendMode.STANDARD, Call.isShared(out, in) ? Memory.snapshot(data) : data, destination, sendTag);
        try {
            return receive(in, source, receiveTag);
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

    <T> T swap(T value, Codec<T> codec, int other, int tag) {
        int peer = dialect.peer(other, size);
        Request sending = peers.sendAsync(value, codec, peer, dialect.sendTag(tag));
        T received = peers.recv(codec, peer, dialect.sendTag(tag)).value();
        sending.await();
        return received;
    }
}
