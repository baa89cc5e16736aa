package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Span;
import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.Collectives;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Memory;
import io.rankwire.mpi.internal.Outcome;
import io.rankwire.mpi.internal.PackedBytes;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.SendMode;
import java.nio.ByteBuffer;
import java.util.List;
import mpjbuf.Buffer;

/**
 * Fills, empties and moves a {@link Buffer}. Packed objects lie in a list beside its memory, and leave their index there.
 * A message of a buffer that has such ends with {@code long MARK | long ticket}, and the list follows as {@link
 * ObjectMessages}' payloads do. Any other is only its bytes, and so matches a message of the types that were packed.
 */
final class Packing {
    static final int INDEX_BYTES = Long.BYTES;

    private static final long MARK = 0x8f5041434b45441dL;
    private static final int TRAILER_BYTES = 2 * Long.BYTES;

    private Packing() {}

    static int pack(Items items, Buffer buffer, int position) {
        PackedBytes.Contents contents = PackedBytes.contentsOf(buffer);
        if (position == 0) contents.objects.clear();
        if (items.layout().basic != Basic.OBJECT) {
            contents.bytes = items.pack(buffer, position);
        } else {
            byte[] objects = ObjectArrays.encode(items);
            contents.bytes = index(new long[] {contents.objects.size()}).pack(buffer, position);
            contents.objects.add(objects);
        }
        return contents.bytes;
    }

    static int unpack(Buffer buffer, int position, Items items) {
        if (items.layout().basic != Basic.OBJECT) return items.unpack(buffer, position);
        long[] index = new long[1];
        int end = index(index).unpack(buffer, position);
        List<byte[]> objects = PackedBytes.contentsOf(buffer).objects;
        ErrorClass.TYPE.require(index[0] >= 0 && index[0] < objects.size(), "no objects were packed at " + position);
        ObjectArrays.decode(objects.get((int) index[0]), items);
        return end;
    }

    static Pending send(Channel channel, SendMode mode, Buffer buffer, int destination, int tag) {
        channel.messages.checkSend(destination, tag);
        if (destination == MPI.PROC_NULL) return Pending.DONE;
        PackedBytes.Contents contents = PackedBytes.contentsOf(buffer);
        Span bytes = Memory.of(buffer).slice(0, contents.bytes);
        if (contents.objects.isEmpty()) return channel.messages.sendAsync(mode, bytes, destination, tag);
        long ticket = MPI.objects().newTicket();
        Span whole = Span.concat(bytes, Memory.of(new long[] {MARK, ticket}));
        Pending pending = channel.messages.sendAsync(mode, whole, destination, tag);
        MPI.objects().post(channel, destination, ticket, join(contents.objects));
        return pending;
    }

    static Pending receive(Channel channel, Buffer buffer, int source, int tag) {
        Span memory = Memory.of(buffer);
        byte[] staged = new byte[Math.toIntExact(memory.bytes() + TRAILER_BYTES)];
        Pending matching =
                channel.messages.receiveAsync(Datatype.items(staged, 0, staged.length, MPI.BYTE), source, tag);
        return new Pending(matching.request(), status -> {
            Outcome outcome = requireNonNull(matching.finish().apply(status));
            if (source == MPI.PROC_NULL) return outcome;
            int bytes = (int) outcome.bytes();
            long[] trailer = new long[2];
            if (bytes >= TRAILER_BYTES)
                Span.of(staged, bytes - TRAILER_BYTES, TRAILER_BYTES).copyTo(Memory.of(trailer));
            byte[] objects = {};
            if (trailer[0] == MARK) {
                objects = MPI.objects().fetch(channel, outcome.source(), trailer[1]);
                bytes -= TRAILER_BYTES;
            }
            fill(buffer, Span.of(staged, 0, bytes), objects);
            return outcome.withBytes(bytes);
        });
    }

    static void bcast(Communicator ranks, Buffer buffer, int root) {
        boolean sends = Collectives.checkRoot(root, ranks.size()) == ranks.rank();
        PackedBytes.Contents contents = PackedBytes.contentsOf(buffer);
        byte[] own = sends ? (byte[]) Memory.toArray(Memory.of(buffer).slice(0, contents.bytes), Basic.BYTE) : null;
        byte[] bytes = ranks.bcast(own, Codec.BYTES, root);
        byte[] objects = ranks.bcast(sends ? join(contents.objects) : null, Codec.BYTES, root);
        if (!sends) fill(buffer, Span.of(bytes), objects);
    }

    private static void fill(Buffer buffer, Span bytes, byte[] objects) {
        Span memory = Memory.of(buffer);
        ErrorClass.TRUNCATE.require(
                bytes.bytes() <= memory.bytes(),
                bytes.bytes() + " packed bytes came for a buffer of " + memory.bytes());
        bytes.copyTo(memory.slice(0, bytes.bytes()));
        PackedBytes.Contents contents = PackedBytes.contentsOf(buffer);
        contents.bytes = (int) bytes.bytes();
        contents.objects.clear();
        for (ByteBuffer rest = ByteBuffer.wrap(objects); rest.hasRemaining(); rest.get(contents.objects.getLast()))
            contents.objects.add(new byte[rest.getInt()]);
    }

    /** Each behind its length. */
    private static byte[] join(List<byte[]> objects) {
        ByteBuffer all = ByteBuffer.allocate(Math.toIntExact(objects.stream()
                .mapToLong(bytes -> Integer.BYTES + (long) bytes.length)
                .sum()));
        objects.forEach(bytes -> all.putInt(bytes.length).put(bytes));
        return all.array();
    }

    private static Items index(long[] cell) {
        return Datatype.items(cell, 0, 1, MPI.LONG);
    }
}
