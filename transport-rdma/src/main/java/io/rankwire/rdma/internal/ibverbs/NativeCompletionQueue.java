package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Libc;
import io.rankwire.rdma.internal.ibverbs.Abi.Wc;
import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.CompletionStatus;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkCompletion;
import java.lang.foreign.MemorySegment;

/** An {@code ibv_cq}, and the thread that sleeps on its completion channel. */
final class NativeCompletionQueue implements CompletionQueue {
    private static final int BATCH = 16;
    private static final int POLLIN = 1;
    private static final int EFD_CLOEXEC = 0x80000;

    final long pointer;
    private final long channel;
    private final MemorySegment poll;
    private final MemorySegment notify;
    private final Struct batch;

    /** An eventfd that ends the watcher's sleep. */
    private final int stop;

    private final Thread watcher;
    private int next;
    private int polled;

    NativeCompletionQueue(long context, int entries, Runnable onEvent) {
        channel = Library.create("ibv_create_comp_channel", context);
        stop = Libc.attempt(Libc.function("eventfd"), 0, EFD_CLOEXEC, 0, 0, 0, 0);
        try {
            Library.check("eventfd", Math.min(stop, 0));
            pointer = Library.create("ibv_create_cq", context, entries, 0, channel, 0);
        } catch (VerbsException e) {
            closeChannel();
            throw e;
        }
        poll = Library.operation(context, Abi.Context.POLL_CQ);
        notify = Library.operation(context, Abi.Context.REQ_NOTIFY_CQ);
        batch = Struct.allocate(BATCH * Wc.SIZE);
        watcher = Thread.ofPlatform().name("rankwire-rdma-watcher").daemon().start(() -> watch(onEvent));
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
        Library.check("ibv_req_notify_cq", (int) Libc.callWithErrno(notify, pointer, 0, 0, 0, 0, 0));
    }

    @Override
    public void close() {
        Libc.callInt(Libc.function("eventfd_write"), stop, 1, 0);
        boolean interrupted = false;
        while (watcher.isAlive()) {
            try {
                watcher.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
        Library.run("ibv_destroy_cq", pointer);
        closeChannel();
        batch.close();
    }

    private void closeChannel() {
        Library.call("ibv_destroy_comp_channel", channel);
        Libc.callInt(Libc.function("close"), stop, 0, 0);
    }

    private void watch(Runnable onEvent) {
        MemorySegment sleep = Libc.function("poll");
        // Two pollfd (descriptor, events wanted, events seen), and the two pointers that an event sets.
        try (Struct descriptors = Struct.allocate(16);
                Struct event = Struct.allocate(16)) {
            descriptors
                    .put32(0, Raw.getInt(channel + Abi.CompChannel.FD))
                    .put16(4, POLLIN)
                    .put32(8, stop)
                    .put16(12, POLLIN);
            while (true) {
                if (Libc.callInt(sleep, descriptors.address(), 2, -1) < 0) continue;
                if (descriptors.get16(14) != 0) return;
                boolean read =
                        (int) Library.call("ibv_get_cq_event", channel, event.address(), event.address() + 8) == 0;
                onEvent.run();
                if (!read) return; // The device is gone, as the next poll will find.
                Library.call("ibv_ack_cq_events", pointer, 1);
            }
        }
    }
}
