package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.verbs.AsyncEvent;
import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.PortFacts;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.QueuePair;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkCompletion;
import io.rankwire.rdma.internal.verbs.WorkRequest;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One port's queues, and its connections. All share one completion queue and one receive queue.
 *
 * <p>The top half of a work request's id is the peer, {@link #RECEIVE} or {@link #DATAGRAM}. The bottom half is the
 * request's number on its connection, or else its buffer.
 */
final class Port {
    static final int DATAGRAM = -2;
    static final int RECEIVE = -1;
    private static final int COMPLETIONS_PER_POLL = 64;

    /** A rank that never sleeps still lets go of collected memory and reads events, after this many polls. */
    private static final int SWEEP_POLLS = 1 << 14;

    final int index;
    final PortFacts facts;
    final ProtectionDomain domain;
    final Buffers buffers;
    final Receives receives;
    final Events events;
    final Registrations registrations;
    final Connector connector;
    final WorkRequest request = new WorkRequest();
    final int rank;
    final long hostTimeoutNs;

    private final TransportContext context;
    private final Device device;
    private final Budget budget;
    private final CompletionQueue completions;

    private final @Nullable Connection[] connections;
    private final BitSet gone = new BitSet();
    private final WorkCompletion polled = new WorkCompletion();

    /** Completions that were taken outside a poll. */
    private final ArrayDeque<WorkCompletion> held = new ArrayDeque<>();

    /** Connections whose failure the library has yet to hear of. */
    private final ArrayDeque<Connection> failed = new ArrayDeque<>();

    /** Connections that owe credits and had no room to send them. */
    private final ArrayDeque<Connection> indebted = new ArrayDeque<>();

    /** How to close what has been made, the latest first. */
    private final ArrayDeque<Runnable> closers = new ArrayDeque<>();

    private int polls;
    private long keptAliveNs;

    Port(Device device, int index, Budget budget, TransportContext context, Runnable onEvent) {
        this.device = device;
        this.index = index;
        this.budget = budget;
        facts = device.facts();
        this.context = context;
        rank = context.rank();
        hostTimeoutNs = Settings.defaults()
                .withAll(context.settings())
                .get(JobSettings.HOST_TIMEOUT)
                .toNanos();
        keptAliveNs = context.nanoTime();
        events = new Events(device);
        connections = new Connection[context.size()];
        try {
            domain = device.allocateDomain();
            closers.push(domain::close);
            buffers = new Buffers(domain, budget.sendBuffers());
            closers.push(buffers::close);
            registrations = new Registrations(domain, budget.cacheBytes());
            closers.push(registrations::close);
            completions = device.createCompletionQueue(budget.completions(), onEvent);
            closers.push(completions::close);
            receives = new Receives(domain, budget);
            closers.push(receives::close);
            receives.promise(Budget.SPARE_RECEIVES);
            connector = new Connector(this, context, createQueuePair(QueuePair.Type.DATAGRAM, budget.sendBuffers()));
            closers.push(connector::close);
            connector.listen();
        } catch (VerbsException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    static long id(int owner, int number) {
        return (long) owner << 32 | Integer.toUnsignedLong(number);
    }

    Card card(int place) {
        return new Card(facts.address(), place, facts.bytesPerNs(), connector.number(), budget.maxPeers());
    }

    QueuePair createQueuePair(QueuePair.Type type, int depth) {
        return domain.createQueuePair(type, completions, receives.queue(), depth);
    }

    /** Makes something that pins memory. Whatever else the process has pinned, idle registrations give way to it. */
    <T> T withRoom(Supplier<T> pinning) {
        while (true) {
            try {
                return pinning.get();
            } catch (VerbsException e) {
                if (e.errno() != VerbsException.ENOMEM) throw e;
                if (!registrations.evictOne())
                    throw new VerbsException(e.getMessage() + "; " + Budget.REMEDY, e.errno());
            }
        }
    }

    /** Reads the device's events, and fails all connections after one that leaves them no completions. */
    void checkDevice() {
        events.read();
        if (!events.isFatal()) return;
        for (Connection connection : connections) {
            if (connection != null) connection.fail("the port cannot be used any more");
        }
    }

    Connection connection(int peer) {
        Connection connection = connections[peer];
        if (connection != null) return connection;
        connections[peer] = connection = new Connection(this, peer);
        if (gone.get(peer)) connection.abandon();
        return connection;
    }

    void reportFailure(Connection connection) {
        failed.add(connection);
    }

    void reportDebt(Connection connection) {
        if (!indebted.contains(connection)) indebted.add(connection);
    }

    int poll(FrameSink sink) {
        int work = 0;
        boolean more = true;
        while (more && work < COMPLETIONS_PER_POLL) {
            WorkCompletion next = !held.isEmpty() ? held.remove() : pollQueue() ? polled : null;
            if (next == null) break;
            work++;
            more = dispatch(next, sink);
        }
        // Only with nothing left to take, since the news must follow the frames that did arrive.
        if (work == 0) {
            for (; !failed.isEmpty(); work++) failed.remove().announceFailure(sink);
        }
        for (int left = indebted.size(); left > 0; left--) indebted.remove().settle();
        if (++polls % SWEEP_POLLS == 0) sweep();
        return work + connector.advance();
    }

    long arm() {
        sweep();
        if (events.isFatal()) return failed.isEmpty() ? Transport.UNTIL_WOKEN : 0;
        completions.requestEvent();
        return !held.isEmpty() || !failed.isEmpty() || holdOne() ? 0 : connector.idleNs();
    }

    /** Returns whether the peers' devices have all that was sent. */
    boolean drain() {
        boolean drained = true;
        for (Connection connection : connections) drained &= connection == null || connection.drain();
        return drained;
    }

    void disconnect(int peer) {
        gone.set(peer);
        Connection connection = connections[peer];
        if (connection != null) connection.abandon();
    }

    /** Destroying a queue pair may drop its completions, and their receive buffers would be lost with them. */
    void holdCompletions() {
        for (int left = budget.completions(); left > 0; left--) {
            if (!holdOne()) return;
        }
    }

    void close() {
        for (Connection connection : connections) {
            if (connection != null) connection.destroy();
        }
        closers.forEach(Runnable::run);
        device.close();
    }

    private void sweep() {
        registrations.sweep();
        checkDevice();
        long nowNs = context.nanoTime();
        if (nowNs - keptAliveNs < hostTimeoutNs) return;
        keptAliveNs = nowNs;
        for (Connection connection : connections) {
            if (connection != null) connection.keepAlive();
        }
    }

    private boolean pollQueue() {
        try {
            return completions.poll(polled);
        } catch (VerbsException e) {
            checkDevice();
            if (events.isFatal()) return false;
            throw new VerbsException(
                    facts.name() + ": " + e.getMessage() + events.describe(AsyncEvent.NO_QUEUE_PAIR), e.errno());
        }
    }

    private boolean holdOne() {
        if (!pollQueue()) return false;
        return held.add(new WorkCompletion().set(polled.id, polled.status, polled.queuePair, polled.bytes));
    }

    private boolean dispatch(WorkCompletion completion, FrameSink sink) {
        int owner = (int) (completion.id >> 32);
        int number = (int) completion.id;
        if (owner == DATAGRAM) {
            buffers.give(number);
        } else if (owner != RECEIVE) {
            connection(owner).onCompletion(number, completion.status);
        } else {
            try {
                return completion.status != CompletionStatus.SUCCESS
                        || receive(completion, receives.address(number), sink);
            } finally {
                receives.post(number);
            }
        }
        return true;
    }

    private boolean receive(WorkCompletion completion, long address, FrameSink sink) {
        if (completion.queuePair == connector.number()) {
            connector.onDatagram(address + QueuePair.DATAGRAM_OFFSET, completion.bytes - QueuePair.DATAGRAM_OFFSET);
            return true;
        }
        int peer = completion.bytes < Connection.CREDIT_BYTES ? -1 : Raw.getInt(address);
        Connection from = peer >= 0 && peer < connections.length ? connections[peer] : null;
        return from == null || !from.owns(completion.queuePair) || from.onMessage(address, completion.bytes, sink);
    }
}
