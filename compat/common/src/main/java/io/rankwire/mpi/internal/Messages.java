package io.rankwire.mpi.internal;

import static java.util.Objects.requireNonNull;

import io.rankwire.Codec;
import io.rankwire.Message;
import io.rankwire.PointToPoint;
import io.rankwire.Request;
import io.rankwire.Span;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A communicator's point-to-point calls. */
public final class Messages {
    private final Session session;
    private final Dialect dialect;
    private final PointToPoint peers;
    private final int size;
    private final RecentSpan lastSent = new RecentSpan();
    private final RecentSpan lastReceived = new RecentSpan();

    Messages(Session session, PointToPoint peers, int size) {
        this.session = session;
        this.dialect = session.dialect;
        this.peers = peers;
        this.size = size;
    }

    /** Takes the parts of {@link Items}, as {@link #receive} does, so that none are made for a recent buffer. */
    public void send(
            SendMode mode,
            @Nullable Object buffer,
            long offsetBytes,
            long count,
            TypeHandle type,
            int destination,
            int tag) {
        Span data = lastSent.find(buffer, offsetBytes, count, type);
        if (data == null) data = spanToSend(new Items(buffer, offsetBytes, count, type), destination);
        if (mode == SendMode.STANDARD) peers.send(data, dialect.peer(destination, size), dialect.sendTag(tag));
        else if (mode == SendMode.SYNCHRONOUS)
            peers.sendSync(data, dialect.peer(destination, size), dialect.sendTag(tag));
        else sendAsync(mode, data, destination, tag);
    }

    private Span spanToSend(Items given, int destination) {
        Items items = given.sentTo(destination, dialect);
        Span memory = Memory.of(items.buffer());
        Span data = outgoing(items, memory);
        if (destination != dialect.noRank()) lastSent.keep(items, memory, data);
        return data;
    }

    public Pending sendAsync(SendMode mode, Items items, int destination, int tag) {
        return sendAsync(
                mode, outgoing(items.sentTo(destination, dialect), Memory.of(items.buffer())), destination, tag);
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

    public Outcome receive(
            @Nullable Object buffer, long offsetBytes, long count, TypeHandle type, int source, int tag) {
        Span data = lastReceived.find(buffer, offsetBytes, count, type);
        if (data == null) {
            var items = new Items(buffer, offsetBytes, count, type);
            if (items.layout().mayOverlap(count))
                return requireNonNull(receiveAsync(items.kept(), source, tag).await());
            data = spanToFill(items);
        }
        return dialect.outcome(peers.recv(data, dialect.source(source, size), dialect.receiveTag(tag)));
    }

    private Span spanToFill(Items items) {
        Span memory = Memory.of(items.buffer());
        Span data = items.within(memory.bytes()).spanIn(memory);
        lastReceived.keep(items, memory, data);
        return data;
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
        Span data = outgoing(out.sentTo(destination, dialect), Memory.of(out.buffer()));
        Pending sending = sendAsync(
                SendMode.STANDARD, Call.isShared(out, in) ? Memory.snapshot(data) : data, destination, sendTag);
        try {
            return receive(in.buffer(), in.offsetBytes(), in.count(), in.type(), source, receiveTag);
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
