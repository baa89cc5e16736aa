package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.net.DescriptorWatcher;
import io.rankwire.internal.net.Watcher;
import io.rankwire.internal.os.Libc;
import io.rankwire.rdma.internal.ibverbs.Abi.Wc;
import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkCompletion;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** An {@code ibv_cq}, and the watch on its completion channel. */
final class NativeCompletionQueue implements CompletionQueue {
    private static final int BATCH = 16;

    final long pointer;
    private final long channel;
    private final MemorySegment poll;
    private final MemorySegment notify;
    private final Struct batch;

    /** The two pointers that an event sets. */
    private final Struct event;

    private final MemorySegment takeEvent = Library.function("ibv_get_cq_event");
    private final MemorySegment acknowledge = Library.function("ibv_ack_cq_events");
    private final Watcher watcher;
    private int next;
    private int polled;

    NativeCompletionQueue(long context, int entries, Runnable onEvent) {
        channel = Library.create("ibv_create_comp_channel", context);
        long created = 0;
        try {
            int descriptor = Raw.getInt(channel + Abi.CompChannel.FD);
            Library.stopBlocking(descriptor);
            created = Library.create("ibv_create_cq", context, entries, 0, channel, 0);
            watcher = DescriptorWatcher.of(descriptor, onEvent);
        } catch (IOException | VerbsException e) {
            if (created != 0) Library.call("ibv_destroy_cq", created);
            Library.call("ibv_destroy_comp_channel", channel);
            throw e instanceof VerbsException refusal
                    ? refusal
                    : new VerbsException(String.valueOf(e.getMessage()), VerbsException.EINVAL);
        }
        pointer = created;
        poll = Library.operation(context, Abi.Context.POLL_CQ);
        notify = Library.operation(context, Abi.Context.REQ_NOTIFY_CQ);
        batch = Struct.allocate(BATCH * Wc.SIZE);
        event = Struct.allocate(2 * Long.BYTES);
    }

    @Override
    public boolean poll(WorkCompletion into) {
        if (next == polled) {
            int found = Libc.callInt(poll, pointer, BATCH, batch.address());
            if (found < 0) throw new VerbsException("ibv_poll_cq failed with " + found, VerbsException.EINVAL);
            if (found == 0) return false;
            polled = found;
            next = 0;
        }
        int at = next++ * Wc.SIZE;
        into.set(
                batch.get64(at + Wc.WR_ID),
                CompletionStatus.of(batch.get32(at + Wc.STATUS)),
                batch.get32(at + Wc.QP_NUM),
                batch.get32(at + Wc.BYTE_LEN));
        return true;
    }

    @Override
    public void requestEvent() {
        // The last request's event would keep the channel readable.
        while (Libc.callInt(takeEvent, channel, event.address(), event.address() + Long.BYTES) == 0)
            Libc.callInt(acknowledge, pointer, 1, 0);
        Library.check("ibv_req_notify_cq", (int) Libc.callWithErrno(notify, pointer, 0, 0, 0, 0, 0));
        watcher.arm();
    }

    @Override
    public void close() {
        watcher.close();
        Library.run("ibv_destroy_cq", pointer);
        Library.call("ibv_destroy_comp_channel", channel);
        batch.close();
        event.close();
    }
}
