package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Span;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Outcome;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.SendMode;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Messages of objects, whose size no receive can know. What is matched is an envelope, and the objects follow on a
 * communicator of their own, under a tag that the envelope names.
 *
 * <p>An envelope has a {@code long} for each object, so it tells a probe how many there are, and truncates where they
 * would. The first is the <em>ticket</em>: {@code MAGIC} in its upper half, and that tag in the lower.
 */
final class ObjectMessages {
    private static final long MAGIC = 0xcf424a45L;

    /** A longer message waits for its receive, so that a sender cannot pile up copies. */
    private static final int EAGER_BYTES = 128 << 10;

    private final Communicator payloads;
    private final AtomicInteger nextTag = new AtomicInteger();

    ObjectMessages(Communicator payloads) {
        this.payloads = payloads;
    }

    static long objectsIn(long envelopeBytes) {
        return envelopeBytes / Long.BYTES;
    }

    Pending send(Channel channel, SendMode mode, Items items, int destination, int tag) {
        channel.messages.checkSend(destination, tag);
        if (destination == MPI.PROC_NULL) return Pending.DONE;
        byte[] payload = ObjectArrays.encode(items);
        long[] envelope = envelope(items);
        if (envelope.length > 0) envelope[0] = newTicket();
        SendMode used = mode == SendMode.STANDARD && payload.length > EAGER_BYTES ? SendMode.SYNCHRONOUS : mode;
        Pending pending = channel.messages.sendAsync(used, Span.of(envelope), destination, tag);
        if (envelope.length > 0) post(channel, destination, envelope[0], payload);
        return pending;
    }

    Pending receive(Channel channel, Items given, int source, int tag) {
        Items items = given.buffer() instanceof Object[] array ? given.within(array.length) : given;
        ObjectArrays.arrayOf(items);
        long[] envelope = envelope(items);
        Pending matching =
                channel.messages.receiveAsync(Datatype.items(envelope, 0, envelope.length, MPI.LONG), source, tag);
        return new Pending(matching.request(), status -> {
            Outcome outcome = requireNonNull(matching.finish().apply(status));
            if (outcome.bytes() > 0) ObjectArrays.decode(fetch(channel, outcome.source(), envelope[0]), items);
            return outcome;
        });
    }

    void close() {
        payloads.close();
    }

    long newTicket() {
        return MAGIC << Integer.SIZE | (nextTag.getAndIncrement() & Integer.MAX_VALUE);
    }

    /** Nothing waits for this send: it is taken only when the receiver waits, which may be after a send of its own. */
    void post(Channel channel, int destination, long ticket, byte[] payload) {
        payloads.sendAsync(
                payload, Codec.BYTES, channel.remote().translate(destination, payloads.group()), (int) ticket);
    }

    byte[] fetch(Channel channel, int source, long ticket) {
        ErrorClass.TYPE.require(ticket >>> Integer.SIZE == MAGIC, "the message was not sent as MPI.OBJECT");
        return payloads.recv(Codec.BYTES, channel.remote().translate(source, payloads.group()), (int) ticket)
                .value();
    }

    private static long[] envelope(Items items) {
        return new long[Math.toIntExact(items.bytes())];
    }
}
