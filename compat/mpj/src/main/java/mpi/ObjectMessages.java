package mpi;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Memory;
import io.rankwire.mpi.internal.Outcome;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.SendMode;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Messages of objects, whose size no receive can know. What is matched is an envelope, and the objects follow on a
 * communicator of their own, under a tag that the envelope names.
 *
 * <pre>
 * long MAGIC | int sender in the world | int tag of the objects | a zero byte for each object
 * </pre>
 *
 * So an envelope's length tells a probe how many objects there are, and truncates where they would.
 */
final class ObjectMessages {
    private static final long MAGIC = 0x4f424a4543545331L;
    private static final int HEAD_BYTES = 16;

    /** A longer message waits for its receive, so that a sender cannot pile up copies. */
    private static final int EAGER_BYTES = 128 << 10;

    private final Communicator payloads;
    private final AtomicInteger nextTag = new AtomicInteger();

    ObjectMessages(Communicator payloads) {
        this.payloads = payloads;
    }

    static long objectsIn(Outcome outcome) {
        return Math.max(0, outcome.bytes() - HEAD_BYTES);
    }

    Pending send(Channel channel, SendMode mode, Items items, int destination, int tag) {
        channel.messages.checkSend(destination, tag);
        if (destination == MPI.PROC_NULL) return Pending.DONE;
        byte[] payload = ObjectArrays.encode(items);
        int payloadTag = nextTag.getAndIncrement() & Integer.MAX_VALUE;
        ByteBuffer envelope =
                envelope(items).putLong(MAGIC).putInt(payloads.rank()).putInt(payloadTag);
        SendMode used = mode == SendMode.STANDARD && payload.length > EAGER_BYTES ? SendMode.SYNCHRONOUS : mode;
        Pending pending = channel.messages.sendAsync(used, Memory.of(envelope), destination, tag);
        // Nothing waits for this send: it is taken only when the receiver waits, which may be after a send of its own.
        payloads.sendAsync(payload, Codec.BYTES, channel.remote().translate(destination, payloads.group()), payloadTag);
        return pending;
    }

    Pending receive(Channel channel, Items items, int source, int tag) {
        ObjectArrays.arrayOf(items);
        ByteBuffer envelope = envelope(items);
        Pending matching = channel.messages.receiveAsync(Memory.of(envelope), source, tag);
        return new Pending(matching.request(), status -> {
            Outcome outcome = matching.finish().apply(status);
            if (source == MPI.PROC_NULL) return outcome;
            ErrorClass.TYPE.require(envelope.getLong() == MAGIC, "the message was not sent as MPI.OBJECT");
            ObjectArrays.decode(
                    payloads.recv(Codec.BYTES, envelope.getInt(), envelope.getInt())
                            .value(),
                    items);
            return outcome;
        });
    }

    private static ByteBuffer envelope(Items items) {
        return ByteBuffer.allocate(Math.toIntExact(HEAD_BYTES + items.bytes()));
    }
}
