package io.rankwire.internal.transport.threads;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.NativeHeap;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Staging;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The memory that the ranks of one in-JVM job share. Its maker closes it once all their transports are closed. */
public final class ThreadFabric implements TransportProvider, AutoCloseable {
    final Staging staging = Staging.ofThisHost();

    private final int size;
    private final long block;
    private final long segments;
    private final Inbox[] inboxes;
    private final AtomicReferenceArray<ThreadTransport> members;

    public ThreadFabric(int size) {
        this.size = size;
        int capacity = size <= 64 ? 256 << 10 : 64 << 10;
        long segmentBytes = segmentBytes();
        block = NativeHeap.allocateZeroed(4096 + size * (segmentBytes + Inbox.footprint(capacity)));
        segments = Raw.align(block, 4096);
        inboxes = new Inbox[size];
        for (int i = 0; i < size; i++) {
            inboxes[i] = new Inbox(segments + size * segmentBytes + i * Inbox.footprint(capacity), capacity);
        }
        members = new AtomicReferenceArray<>(size);
    }

    @Override
    public String name() {
        return "threads";
    }

    @Override
    public int preference() {
        return 100;
    }

    @Override
    public boolean confidential() {
        return true;
    }

    @Override
    public List<String> describe(Map<String, String> settings) {
        return List.of("between the threads of Rankwire.run");
    }

    @Override
    public Transport open(TransportContext context) {
        var transport = new ThreadTransport(this, context);
        members.set(context.rank(), transport);
        return transport;
    }

    @Override
    public void close() {
        NativeHeap.free(block);
    }

    int controlBlocks() {
        return CommonMemory.controlBlocks(size, false);
    }

    private long segmentBytes() {
        return CommonMemory.segmentBytes(size, controlBlocks(), staging);
    }

    int size() {
        return size;
    }

    long segment(int rank) {
        return segments + rank * segmentBytes();
    }

    Inbox inbox(int rank) {
        return inboxes[rank];
    }

    ThreadTransport member(int rank) {
        return members.get(rank);
    }
}
