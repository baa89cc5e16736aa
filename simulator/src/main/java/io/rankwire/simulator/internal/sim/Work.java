package io.rankwire.simulator.internal.sim;

import io.rankwire.internal.memory.Raw;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.Path;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.WorkRequest;
import io.rankwire.rdma.internal.verbs.WorkRequest.Opcode;
import io.rankwire.simulator.internal.fabric.Message;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A posted work request, as it travels to its responder. The bytes stay where they are until it arrives. */
final class Work extends Message {
    final SimQueuePair requester;
    final long id;
    final Opcode opcode;
    final boolean signalled;
    final long address;
    final int bytes;
    final int localKey;
    final long remoteAddress;
    final int remoteKey;
    final Path path;
    final int destinationNumber;
    final int sequence;

    /** What was copied at posting, or what a read brings back. */
    byte @Nullable [] data;

    /** Whether its responder has carried it out. */
    boolean executed;

    /** Set when its answer has arrived. */
    @Nullable
    CompletionStatus outcome;

    Work(SimQueuePair requester, WorkRequest request, Path path, int destinationNumber, int sequence) {
        this.requester = requester;
        this.path = path;
        this.destinationNumber = destinationNumber;
        this.sequence = sequence;
        id = request.id;
        opcode = request.opcode;
        signalled = request.signalled;
        address = request.address;
        bytes = request.bytes;
        localKey = request.localKey;
        remoteAddress = request.remoteAddress;
        remoteKey = request.remoteKey;

        if (request.inline) data = load(address, bytes);
    }

    static byte[] load(long address, int bytes) {
        return Raw.ALL.asSlice(address, bytes).toArray(java.lang.foreign.ValueLayout.JAVA_BYTE);
    }

    boolean fetches() {
        return opcode == Opcode.READ;
    }

    boolean mayTouchLocalMemory() {
        return (data != null && !fetches())
                || requester.domain.allows(localKey, address, bytes, fetches() ? ProtectionDomain.LOCAL_WRITE : 0);
    }

    void copyTo(long target) {
        if (data == null) Raw.copy(address, target, bytes);
        else MemorySegment.copy(MemorySegment.ofArray(data), 0, Raw.ALL, target, bytes);
    }

    @Override
    protected void arrived() {
        Adapter adapter = requester.subnet.adapter(path.destination());
        SimQueuePair target = adapter == null ? null : adapter.queuePairs.get(destinationNumber);
        if (target != null && target.accepts(this)) target.responder.take(this);
        else lost();
    }

    @Override
    protected void lost() {
        requester.onSilence(this);
    }
}
