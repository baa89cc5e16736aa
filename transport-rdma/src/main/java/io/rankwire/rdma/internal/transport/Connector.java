package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.memory.Raw;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.QueuePair;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkRequest;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Connects one port's queue pairs on first use, by datagrams that prove the job's secret.
 *
 * <p>A rank that wants to send repeats HELLO until it hears READY, which says that the other end is able to receive.
 * Either message names its sender's queue pair, so both ends may begin at once. A datagram is:
 *
 * <pre>
 * 0 kind   4 sender's rank   8 sender's queue pair   12 proof of those, the port and both ranks' addresses
 * </pre>
 */
final class Connector {
    private static final int HELLO = 1;
    private static final int READY = 2;
    private static final int PROOF_OFFSET = 12;
    private static final int BYTES = PROOF_OFFSET + Secrets.BYTES;

    /** Datagrams are seldom lost; mostly the peer is computing. It is never given up, as it may only be paused. */
    private static final long FIRST_WAIT_NS = 10_000_000;

    private static final long LONGEST_WAIT_NS = 2_000_000_000;

    private final Port port;
    private final TransportContext context;
    private final QueuePair socket;
    private final Map<Integer, ProtectionDomain.AddressHandle> handles = new HashMap<>();
    private final List<Dial> dials = new ArrayList<>();
    private final ArrayDeque<Connection> unanswered = new ArrayDeque<>();
    private List<byte[]> addresses = List.of();

    private static final class Dial {
        final Connection connection;
        long dueNs;
        long waitNs = FIRST_WAIT_NS;

        Dial(Connection connection, long dueNs) {
            this.connection = connection;
            this.dueNs = dueNs;
        }
    }

    Connector(Port port, TransportContext context, QueuePair socket) {
        this.port = port;
        this.context = context;
        this.socket = socket;
    }

    void listen() {
        socket.toInit();
        socket.toReadyToReceive(port.facts.address(), 0, 0);
        socket.toReadyToSend(0, 0);
    }

    int number() {
        return socket.number();
    }

    void meet(List<byte[]> all) {
        addresses = all;
    }

    void dial(Connection connection) {
        dials.add(new Dial(connection, context.nanoTime()));
        advance();
    }

    boolean isBusy() {
        return !dials.isEmpty() || !unanswered.isEmpty();
    }

    int advance() {
        if (!isBusy()) return 0;
        int sent = 0;
        for (; !unanswered.isEmpty() && port.buffers.hasFree(); sent++) send(READY, unanswered.remove());
        dials.removeIf(dial -> !dial.connection.isConnecting());
        long nowNs = context.nanoTime();
        for (Dial dial : dials) {
            if (dial.dueNs - nowNs > 0 || !port.buffers.hasFree()) continue;
            send(HELLO, dial.connection);
            dial.dueNs = nowNs + dial.waitNs;
            dial.waitNs = Math.min(2 * dial.waitNs, LONGEST_WAIT_NS);
            sent++;
        }
        return sent;
    }

    /** How long nothing is due. A buffer that comes free does so by a completion, which ends any sleep. */
    long idleNs() {
        if (!isBusy() || !port.buffers.hasFree()) return Transport.UNTIL_WOKEN;
        long idleNs = unanswered.isEmpty() ? Transport.UNTIL_WOKEN : 0;
        for (Dial dial : dials) idleNs = Math.min(idleNs, Math.max(0, dial.dueNs - context.nanoTime()));
        return idleNs;
    }

    void onDatagram(long address, int bytes) {
        if (bytes != BYTES) return;
        byte[] message = Raw.ALL.asSlice(address, BYTES).toArray(java.lang.foreign.ValueLayout.JAVA_BYTE);
        ByteBuffer in = ByteBuffer.wrap(message);
        int kind = in.getInt();
        int peer = in.getInt();
        int peerNumber = in.getInt();
        if (peer < 0 || peer >= addresses.size() || peer == port.rank || Card.count(addresses.get(peer)) <= port.index)
            return;
        if (!MessageDigest.isEqual(message, message(kind, peer, port.rank, peerNumber))) return;
        Connection connection = port.connection(peer);
        connection.connect(
                card(peer).address(), peerNumber, firstSequence(peer, port.rank), firstSequence(port.rank, peer));
        if (kind == READY) connection.confirm();
        else if (!unanswered.contains(connection)) unanswered.add(connection);
    }

    void close() {
        socket.close();
        handles.values().forEach(ProtectionDomain.AddressHandle::close);
    }

    private void send(int kind, Connection connection) {
        if (connection.hasEnded()) return;
        int peer = connection.peer;
        int buffer = port.buffers.take();
        try {
            byte[] message =
                    message(kind, port.rank, peer, connection.queuePair().number());
            long address = port.buffers.address(buffer);
            MemorySegment.copy(MemorySegment.ofArray(message), 0, Raw.ALL, address, BYTES);
            var handle = handles.computeIfAbsent(
                    peer, _ -> port.domain.createAddressHandle(card(peer).address()));
            port.request
                            .of(WorkRequest.Opcode.SEND, address, BYTES, port.buffers.key)
                            .to(handle, card(peer).listener())
                            .id =
                    Port.id(Port.DATAGRAM, buffer);
            socket.post(port.request);
        } catch (VerbsException e) {
            port.buffers.give(buffer);
            connection.fail("cannot connect: " + e.getMessage());
        }
    }

    private Card card(int peer) {
        return Card.decode(addresses.get(peer), port.index);
    }

    private byte[] message(int kind, int from, int to, int number) {
        byte[] head = ByteBuffer.allocate(PROOF_OFFSET)
                .putInt(kind)
                .putInt(from)
                .putInt(number)
                .array();
        return ByteBuffer.allocate(BYTES).put(head).put(proof(head, from, to)).array();
    }

    /** Unguessable, so that packets of an earlier job with the same queue pair numbers are out of sequence. */
    private int firstSequence(int from, int to) {
        return ByteBuffer.wrap(proof(new byte[PROOF_OFFSET], from, to)).getInt() & 0xffffff;
    }

    private byte[] proof(byte[] head, int from, int to) {
        return Secrets.proof(context.secret(), "rdma port " + port.index, head, addresses.get(from), addresses.get(to));
    }
}
