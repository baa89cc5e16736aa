package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.transport.Provable;
import io.rankwire.rdma.internal.verbs.Path;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.QueuePair;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkRequest;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Connects one port's queue pairs on first use, by datagrams that prove the job's secret.
 *
 * <p>A rank that wants to send repeats HELLO until it hears READY, which says that the other end is able to receive.
 * Either message names its sender's queue pair and the credits that it grants, so both ends may begin at once. PING and
 * PONG only try the path. A datagram is:
 *
 * <pre>
 * 0 kind   4 sender's rank   8 its port   12 its queue pair   16 credits   20 proof of those, the other port and both ranks' addresses
 * </pre>
 */
final class Connector {
    private static final int HELLO = 1;
    private static final int READY = 2;
    private static final int PING = 3;
    private static final int PONG = 4;
    private static final int PROOF_OFFSET = 20;
    private static final int BYTES = PROOF_OFFSET + Secrets.BYTES;

    /** Datagrams are seldom lost; mostly the peer is computing. It is never given up, as it may only be paused. */
    private static final long FIRST_WAIT_NS = 10_000_000;

    private static final long LONGEST_WAIT_NS = 2_000_000_000;
    private static final long PING_NS = 100_000_000;

    private final Port port;
    private final TransportContext context;
    private final QueuePair socket;
    private final Map<Far, ProtectionDomain.AddressHandle> handles = new HashMap<>();
    private final Set<Far> ponged = new HashSet<>();
    private final List<Dial> dials = new ArrayList<>();
    private final ArrayDeque<Connection> unanswered = new ArrayDeque<>();
    private List<byte[]> addresses = List.of();

    /** A port of another rank. */
    private record Far(int peer, int port) {}

    private static final class Dial {
        final Connection connection;
        long dueNs;
        long waitNs = FIRST_WAIT_NS;
        /** When this rank's own port was last seen to be up. */
        long upNs;

        Dial(Connection connection, long dueNs) {
            this.connection = connection;
            this.dueNs = dueNs;
            upNs = dueNs;
        }
    }

    Connector(Port port, TransportContext context, QueuePair socket) {
        this.port = port;
        this.context = context;
        this.socket = socket;
    }

    void listen() {
        socket.toInit();
        socket.toReadyToReceive(Path.between(port.facts.address(), port.facts.address()), 0, 0);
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
            if (dial.waitNs > FIRST_WAIT_NS) checkPort(dial, nowNs);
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

    Provable.Trial ping(int peer, int peerPort) {
        var far = new Far(peer, peerPort);
        return new Provable.Trial() {
            private long dueNs = context.nanoTime();

            @Override
            public boolean advance() {
                if (context.nanoTime() - dueNs >= 0 && sendBare(PING, far)) dueNs = context.nanoTime() + PING_NS;
                return ponged.contains(far);
            }

            @Override
            public void close() {
                ponged.remove(far);
            }
        };
    }

    void onDatagram(long address, int bytes) {
        if (bytes != BYTES) return;
        byte[] message = Raw.ALL.asSlice(address, BYTES).toArray(ValueLayout.JAVA_BYTE);
        ByteBuffer in = ByteBuffer.wrap(message);
        int kind = in.getInt();
        var far = new Far(in.getInt(), in.getInt());
        if (far.peer < 0 || far.peer >= addresses.size() || far.peer == port.rank) return;
        if (far.port < 0 || far.port >= Card.count(addresses.get(far.peer))) return;
        byte[] proof = proof(Arrays.copyOf(message, PROOF_OFFSET), far.peer, port.rank, port.index);
        if (!MessageDigest.isEqual(proof, Arrays.copyOfRange(message, PROOF_OFFSET, BYTES))) return;
        if (kind == PING) sendBare(PONG, far);
        else if (kind == PONG) ponged.add(far);
        else onGreeting(kind, far, in.getInt(), in.getInt());
    }

    void close() {
        socket.close();
        handles.values().forEach(ProtectionDomain.AddressHandle::close);
    }

    private void onGreeting(int kind, Far far, int peerNumber, int credits) {
        Connection connection = port.connection(far.peer);
        connection.peerPort = far.port;
        connection.connect(
                pathTo(far),
                peerNumber,
                firstSequence(far.peer, port.rank, port.index),
                firstSequence(port.rank, far.peer, far.port),
                credits);
        if (kind == READY) connection.confirm();
        else if (!unanswered.contains(connection)) unanswered.add(connection);
    }

    /** A datagram that leaves a port which is down completes as if it had been sent. */
    private void checkPort(Dial dial, long nowNs) {
        port.checkDevice();
        if (!port.events.isPortDown()) dial.upNs = nowNs;
        else if (nowNs - dial.upNs > port.hostTimeoutNs) dial.connection.fail("cannot connect: the port stays down");
    }

    private void send(int kind, Connection connection) {
        if (connection.hasEnded()) return;
        try {
            int number = connection.queuePair().number();
            post(kind, new Far(connection.peer, connection.peerPort), number, connection.granted());
        } catch (VerbsException e) {
            connection.fail("cannot connect: " + e.getMessage());
        }
    }

    /** Returns false if there is no buffer for it now. A path that cannot be resolved is a silent one. */
    private boolean sendBare(int kind, Far far) {
        if (!port.buffers.hasFree()) return false;
        try {
            post(kind, far, 0, 0);
        } catch (VerbsException unresolved) {
            // The question is repeated.
        }
        return true;
    }

    private void post(int kind, Far far, int number, int credits) {
        var handle = handles.computeIfAbsent(far, _ -> port.domain.createAddressHandle(pathTo(far)));
        byte[] head = ByteBuffer.allocate(PROOF_OFFSET)
                .putInt(kind)
                .putInt(port.rank)
                .putInt(port.index)
                .putInt(number)
                .putInt(credits)
                .array();
        byte[] message = ByteBuffer.allocate(BYTES)
                .put(head)
                .put(proof(head, port.rank, far.peer, far.port))
                .array();
        int buffer = port.buffers.take();
        long address = port.buffers.address(buffer);
        MemorySegment.copy(MemorySegment.ofArray(message), 0, Raw.ALL, address, BYTES);
        WorkRequest request = port.request
                .of(WorkRequest.Opcode.SEND, address, BYTES, port.buffers.key)
                .to(handle, card(far).listener());
        request.id = Port.id(Port.DATAGRAM, buffer);
        try {
            socket.post(request);
        } catch (VerbsException e) {
            port.buffers.give(buffer);
            throw e;
        }
    }

    private Path pathTo(Far far) {
        return Path.between(port.facts.address(), card(far).address());
    }

    private Card card(Far far) {
        return Card.decode(addresses.get(far.peer), far.port);
    }

    /** Unguessable, so that packets of an earlier job with the same queue pair numbers are out of sequence. */
    private int firstSequence(int from, int to, int toPort) {
        return ByteBuffer.wrap(proof(new byte[PROOF_OFFSET], from, to, toPort)).getInt() & 0xffffff;
    }

    private byte[] proof(byte[] head, int from, int to, int toPort) {
        return Secrets.proof(context.secret(), "rdma port " + toPort, head, addresses.get(from), addresses.get(to));
    }
}
