package io.rankwire.rdma.internal.transport;

import io.rankwire.rdma.internal.verbs.WorkRequest;
import io.rankwire.rdma.internal.verbs.WorkRequest.Opcode;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.RemoteMemory;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes on one connection. A key is an exposure's number above the device's remote key. */
final class RemoteAccess implements RemoteMemory {
    /** Short enough that rails share a message, and that a frame does not wait long behind one piece. */
    private static final int PIECE_BYTES = 512 << 10;

    /** Enough to keep a link busy. With more, the first rail would take a message before the others had connected. */
    private static final int MAX_MOVES = 8;

    private final Port port;
    private final Connection connection;
    private final Map<Long, Registrations.Entry> exposures = new HashMap<>();
    private int exposed;
    private int moves;

    RemoteAccess(Port port, Connection connection) {
        this.port = port;
        this.connection = connection;
    }

    /** Whether neither end's device has business in the program's memory. */
    boolean isIdle() {
        return moves == 0 && exposures.isEmpty();
    }

    /** Ends the exposures to a peer that is gone, whose keys would still work on other connections. */
    void deregisterAll() {
        exposures.values().forEach(port.registrations::release);
        exposures.clear();
    }

    @Override
    public Mover mover() {
        return Mover.DEVICE;
    }

    @Override
    public long worthwhileBytes() {
        return 2L * Buffers.PAYLOAD_BYTES;
    }

    @Override
    public long expose(Buffer buffer, long offset, long bytes) {
        return keyOf(port.registrations.acquireForPeers(buffer, offset, bytes, false));
    }

    @Override
    public long exposeInOrder(Buffer buffer, long offset, long bytes) {
        return keyOf(port.registrations.acquireForPeers(buffer, offset, bytes, true));
    }

    private long keyOf(Registrations.@Nullable Entry entry) {
        if (entry == null) return REFUSED;
        long key = Port.id(exposed++ & Integer.MAX_VALUE, entry.region.remoteKey());
        exposures.put(key, entry);
        return key;
    }

    @Override
    public void deregister(long key) {
        Registrations.Entry entry = exposures.remove(key);
        if (entry != null) port.registrations.release(entry);
    }

    @Override
    public long write(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion) {
        return move(Opcode.WRITE, local, offset, bytes, remoteAddress, key, completion);
    }

    @Override
    public long read(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion) {
        return move(Opcode.READ, local, offset, bytes, remoteAddress, key, completion);
    }

    private long move(
            Opcode opcode, Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion) {
        if (bytes == 0 || moves == MAX_MOVES || !connection.hasRoom()) return 0;
        int piece = (int) Math.min(bytes, PIECE_BYTES);
        Registrations.Entry entry =
                port.registrations.acquireForSelf(local, offset, piece, bytes, opcode == Opcode.READ);
        if (entry == null) return UNREACHABLE;
        moves++;
        WorkRequest request = port.request.of(opcode, local.address() + offset, piece, entry.region.localKey());
        connection.post(request.remote(remoteAddress, (int) key), Buffers.NONE, (error, report) -> {
            moves--;
            port.registrations.release(entry);
            if (report) completion.moved(this, piece, error);
        });
        return piece;
    }
}
