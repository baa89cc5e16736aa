package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.Partitions;
import io.rankwire.rdma.internal.verbs.Path;
import io.rankwire.rdma.internal.verbs.QueuePair;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkRequest;
import io.rankwire.simulator.internal.fabric.Clock;
import io.rankwire.simulator.internal.fabric.Fabric;
import java.util.ArrayDeque;

/** A simulated queue pair's states, and its side as a requester. */
final class SimQueuePair implements QueuePair {
    private static final int INLINE_BYTES = 188;

    /** Eight tries of about a second, as the transport sets on a device. */
    private static final double SILENCE_NS = 8 * 4096.0 * (1 << 18);

    private enum State {
        RESET,
        INIT,
        READY_TO_RECEIVE,
        READY_TO_SEND,
        ERROR,
        DESTROYED
    }

    final SimDomain domain;
    final Subnet subnet;
    final boolean reliable;
    final SimCompletionQueue completions;
    final Responder responder;
    int receiveRetries;

    private final int number;
    private final int depth;
    private final ArrayDeque<Work> unfinished = new ArrayDeque<>();
    private State state = State.RESET;
    private Path path;
    private int peerNumber;
    private int sequence;
    private long posted;
    private long finished;
    private long polled;
    private double issuedNs;

    SimQueuePair(
            SimDomain domain,
            Type type,
            int number,
            SimCompletionQueue completions,
            SimDomain.Receives receives,
            int depth) {
        this.domain = domain;
        this.number = number;
        this.completions = completions;
        this.depth = depth;
        subnet = domain.device.subnet();
        reliable = type == Type.RELIABLE;
        path = new Path(domain.device.facts().address(), false);
        responder = new Responder(this, receives);
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public int inlineBytes() {
        return INLINE_BYTES;
    }

    @Override
    public void toInit() {
        synchronized (subnet) {
            move(state == State.INIT ? State.INIT : State.RESET, State.INIT);
        }
    }

    @Override
    public void toReadyToReceive(Path to, int remoteNumber, int peerSequence) {
        synchronized (subnet) {
            move(State.INIT, State.READY_TO_RECEIVE);
            path = to;
            peerNumber = remoteNumber;
            responder.expected = peerSequence;
        }
    }

    @Override
    public void toReadyToSend(int firstSequence, int retries) {
        synchronized (subnet) {
            move(State.READY_TO_RECEIVE, State.READY_TO_SEND);
            sequence = firstSequence;
            receiveRetries = retries;
        }
    }

    @Override
    public void toError() {
        synchronized (subnet) {
            if (state == State.DESTROYED) return;
            if (state != State.ERROR) responder.windDown(reliable && (isSending() || state == State.READY_TO_RECEIVE));
            state = State.ERROR;
            while (!unfinished.isEmpty()) complete(unfinished.remove(), CompletionStatus.WR_FLUSH_ERR);
            responder.stop();
        }
    }

    @Override
    public void post(WorkRequest request) {
        synchronized (subnet) {
            check(request);
            var work = request.destination instanceof SimDomain.Handle(Path to)
                    ? new Work(this, request, to, request.destinationNumber, 0)
                    : new Work(this, request, path, peerNumber, sequence++);
            posted++;
            unfinished.add(work);
            if (state == State.ERROR) toError();
            else subnet.submit(domain.device.rank(), () -> issue(work));
        }
    }

    @Override
    public void close() {
        synchronized (subnet) {
            if (state != State.DESTROYED) domain.device.locked().unpin(LockedMemory.QUEUE_PAIR_BYTES);
            state = State.DESTROYED;
            unfinished.clear();
            responder.stop();
            domain.device.adapter().queuePairs.remove(number);
            domain.device.reports().removeIf(report -> report.event().queuePair() == number);
        }
    }

    boolean isSending() {
        return state == State.READY_TO_SEND;
    }

    /** Anything else is dropped without an answer. */
    boolean accepts(Work work) {
        SimQueuePair from = work.requester;
        boolean ready = state == State.READY_TO_RECEIVE || isSending();
        boolean known = !reliable
                || (from.number == peerNumber
                        && from.domain.device.facts().address().equals(path.destination()));
        return ready
                && known
                && from.reliable == reliable
                && !domain.device.adapter().silent
                && (work.path.global() || !(needsRouteHeader() || from.needsRouteHeader()))
                && sharesPartitionWith(from);
    }

    private boolean needsRouteHeader() {
        return domain.device.facts().address().routeHeaderRequired()
                || domain.device.facts().address().ethernet();
    }

    private boolean sharesPartitionWith(SimQueuePair other) {
        int own = domain.device.partitionKey();
        int theirs = other.domain.device.partitionKey();
        return ((own ^ theirs) & ~Partitions.FULL_MEMBER) == 0 && ((own | theirs) & Partitions.FULL_MEMBER) != 0;
    }

    void onSilence(Work work) {
        Clock clock = subnet.fabric.clock;
        if (reliable) clock.at(clock.nowNs() + SILENCE_NS, () -> onAnswer(work, CompletionStatus.RETRY_EXC_ERR));
    }

    /** An answer also acknowledges the unsignalled sends and writes before it. Requests complete in the order posted. */
    void onAnswer(Work answered, CompletionStatus status) {
        if (!isSending() || !unfinished.contains(answered)) return;
        answered.outcome = status;
        for (Work earlier : unfinished) {
            if (earlier.equals(answered)) break;
            if (earlier.outcome == null
                    && !earlier.signalled
                    && !earlier.fetches()
                    && (earlier.executed || status != CompletionStatus.RETRY_EXC_ERR))
                earlier.outcome = CompletionStatus.SUCCESS;
        }
        for (Work work = unfinished.peek(); work != null && work.outcome != null; work = unfinished.peek()) {
            CompletionStatus outcome = work.outcome;
            if (outcome == CompletionStatus.SUCCESS && work.fetches()) {
                if (work.mayTouchLocalMemory()) work.copyTo(work.address);
                else outcome = CompletionStatus.LOC_PROT_ERR;
            }
            complete(unfinished.remove(), outcome);
            if (outcome != CompletionStatus.SUCCESS) toError();
        }
    }

    private void check(WorkRequest request) {
        String verb = "ibv_post_send";
        if (!isSending() && state != State.ERROR) throw SimDevice.invalid(verb, "the queue pair is in " + state);
        if (posted - polled >= depth)
            throw new VerbsException(verb + ": the send queue is full", VerbsException.ENOMEM);
        if (request.inline && (request.bytes > INLINE_BYTES || request.opcode == WorkRequest.Opcode.READ))
            throw SimDevice.invalid(verb, "it cannot be inline");

        if (reliable == (request.destination != null))
            throw SimDevice.invalid(verb, "a datagram has a destination, and nothing else does");
        if (!reliable && (request.opcode != WorkRequest.Opcode.SEND || request.bytes > Fabric.MTU_BYTES))
            throw SimDevice.invalid(verb, "a datagram is a send of one packet");
    }

    private void issue(Work work) {
        Clock clock = subnet.fabric.clock;
        issuedNs = Math.max(issuedNs, clock.nowNs()) + subnet.fabric.spec.overheadNs;
        clock.at(issuedNs, () -> transmit(work));
    }

    private void transmit(Work work) {
        if (!isSending()) return;
        if (!work.mayTouchLocalMemory()) {
            onAnswer(work, CompletionStatus.LOC_PROT_ERR);
            return;
        }
        Adapter target = subnet.adapter(work.path.destination());
        if (target == null || domain.device.adapter().silent || target.rail != domain.device.adapter().rail)
            work.lost();
        else
            subnet.fabric.send(
                    domain.device.adapter().port,
                    target.port,
                    work.fetches() ? 0 : work.bytes,
                    domain.device.serviceLevel(),
                    work);
        if (reliable) return;
        if (work.data == null) work.data = Work.load(work.address, work.bytes);
        onAnswer(work, CompletionStatus.SUCCESS);
    }

    private void complete(Work work, CompletionStatus status) {
        long upTo = ++finished;
        if (work.signalled || status != CompletionStatus.SUCCESS)
            completions.add(work.id, status, number, work.bytes, () -> polled = upTo);
    }

    private void move(State from, State to) {
        if (state != from) throw SimDevice.invalid("ibv_modify_qp", "no way from " + state + " to " + to);
        state = to;
    }
}
