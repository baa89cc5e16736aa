package io.rankwire.simulator.internal.sim;

import io.rankwire.rdma.internal.verbs.AsyncEvent;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.QueuePair;
import io.rankwire.rdma.internal.verbs.WorkRequest;
import io.rankwire.simulator.internal.fabric.Fabric;
import io.rankwire.simulator.internal.fabric.Message;
import java.util.Map;
import java.util.TreeMap;

/** The side of a simulated queue pair that carries out its peer's requests, in order however they were routed. */
final class Responder {
    /** The wait between tries that the transport sets on a device. */
    private static final double RETRY_NS = 640_000;

    int expected;
    private final SimQueuePair pair;
    final SimDomain.Receives receives;
    private final Fabric fabric;
    private final Map<Integer, Work> waiting = new TreeMap<>();

    Responder(SimQueuePair pair, SimDomain.Receives receives) {
        this.pair = pair;
        this.receives = receives;
        fabric = pair.subnet.fabric;
    }

    void take(Work work) {
        if (!pair.reliable) {
            if (!receives.posted.isEmpty()) receive(work, QueuePair.DATAGRAM_OFFSET);
        } else if (work.sequence - expected < 0 || work.sequence - expected > 1 << 16) {
            work.lost(); // The two ends were given different sequence numbers.
        } else {
            waiting.put(work.sequence, work);
            proceed();
        }
    }

    void proceed() {
        for (Work work = waiting.get(expected);
                work != null && work.requester.isSending();
                work = waiting.get(expected)) {
            if (work.opcode == WorkRequest.Opcode.SEND && receives.posted.isEmpty()) {
                starve(work);
                return;
            }
            waiting.remove(expected++);
            work.executed = true;
            CompletionStatus status = work.mayTouchLocalMemory() ? execute(work) : CompletionStatus.LOC_PROT_ERR;
            if (work.signalled || work.fetches() || status != CompletionStatus.SUCCESS) answer(work, status);
            if (status != CompletionStatus.SUCCESS) pair.toError();
        }
    }

    /**
     * The queue pair enters the error state. One that was connected is taken to be in the middle of a message, whose receive
     * completes only some time later, and is lost if the queue pair is destroyed first.
     */
    void windDown(boolean connected) {
        SimDomain.Receive taken = connected ? receives.posted.poll() : null;
        pair.domain
                .device
                .reports()
                .add(new SimDevice.Report(new AsyncEvent(AsyncEvent.Type.QP_LAST_WQE_REACHED, pair.number()), () -> {
                    if (taken != null)
                        pair.completions.add(taken.id(), CompletionStatus.WR_FLUSH_ERR, pair.number(), 0, () -> {});
                }));
    }

    void stop() {
        waiting.values().forEach(Work::lost);
        waiting.clear();
    }

    private void starve(Work work) {
        int retries = work.requester.receiveRetries;
        pair.domain.device.adapter().receiverNotReady++;
        if (!receives.starved.add(this) || retries == QueuePair.WAIT_FOR_RECEIVES) return;
        fabric.clock.at(fabric.clock.nowNs() + retries * RETRY_NS, () -> {
            if (waiting.remove(work.sequence, work)) answer(work, CompletionStatus.RNR_RETRY_EXC_ERR);
        });
    }

    private CompletionStatus execute(Work work) {
        if (work.opcode == WorkRequest.Opcode.SEND) return receive(work, 0);
        if (work.bytes == 0 && !work.fetches()) return CompletionStatus.SUCCESS; // Its key is not looked at.
        long address = work.remoteAddress;
        int access = work.fetches() ? ProtectionDomain.REMOTE_READ : ProtectionDomain.REMOTE_WRITE;
        if (!pair.domain.allowsPeer(work.remoteKey, address, work.bytes, access))
            return CompletionStatus.REM_ACCESS_ERR;
        if (work.fetches()) work.data = Work.load(address, work.bytes);
        else work.copyTo(address);
        return CompletionStatus.SUCCESS;
    }

    /** Returns the status for the requester. */
    private CompletionStatus receive(Work work, int offset) {
        SimDomain.Receive buffer = receives.posted.remove();
        CompletionStatus status = CompletionStatus.SUCCESS;
        if (offset + work.bytes > buffer.bytes()) status = CompletionStatus.LOC_LEN_ERR;
        else if (!pair.domain.allows(buffer.key(), buffer.address(), buffer.bytes(), ProtectionDomain.LOCAL_WRITE))
            status = CompletionStatus.LOC_PROT_ERR;
        else work.copyTo(buffer.address() + offset);
        pair.completions.add(buffer.id(), status, pair.number(), offset + work.bytes, () -> {});
        if (status == CompletionStatus.SUCCESS) return status;
        return status == CompletionStatus.LOC_LEN_ERR ? CompletionStatus.REM_INV_REQ_ERR : CompletionStatus.REM_OP_ERR;
    }

    private void answer(Work work, CompletionStatus status) {
        SimDevice here = pair.domain.device;
        int bytes = work.fetches() && status == CompletionStatus.SUCCESS ? work.bytes : 0;
        fabric.send(
                here.adapter().port,
                work.requester.domain.device.adapter().port,
                bytes,
                here.serviceLevel(),
                new Message() {
                    @Override
                    protected void arrived() {
                        work.requester.onAnswer(work, status);
                    }

                    @Override
                    protected void lost() {
                        work.lost();
                    }
                });
    }
}
