package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Libc;
import io.rankwire.rdma.internal.ibverbs.Abi.RecvWr;
import io.rankwire.rdma.internal.ibverbs.Abi.Sge;
import io.rankwire.rdma.internal.ibverbs.Abi.SrqInitAttr;
import io.rankwire.rdma.internal.verbs.CompletionQueue;
import io.rankwire.rdma.internal.verbs.Path;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.QueuePair;
import java.lang.foreign.MemorySegment;

/** An {@code ibv_pd}, and the simple things that are made from one. */
record NativeDomain(NativeDevice device, long pointer) implements ProtectionDomain {
    private record Pinned(long pointer, int localKey, int remoteKey) implements MemoryRegion {
        @Override
        public void close() {
            Library.run("ibv_dereg_mr", pointer);
        }
    }

    record Handle(long pointer) implements AddressHandle {
        @Override
        public void close() {
            Library.run("ibv_destroy_ah", pointer);
        }
    }

    /** {@code request} holds a work request, its one piece, and the pointer that a failed post sets. */
    record Receives(long pointer, MemorySegment post, Struct request) implements SharedReceiveQueue {
        private static final int PIECE = RecvWr.SIZE;
        private static final int BAD = PIECE + Sge.SIZE;

        @Override
        public void post(long id, long address, int bytes, int localKey) {
            request.put64(RecvWr.WR_ID, id)
                    .put64(RecvWr.SG_LIST, request.address() + PIECE)
                    .put32(RecvWr.NUM_SGE, 1)
                    .put64(PIECE + Sge.ADDR, address)
                    .put32(PIECE + Sge.LENGTH, bytes)
                    .put32(PIECE + Sge.LKEY, localKey);
            Library.check("ibv_post_srq_recv", (int)
                    Libc.callWithErrno(post, pointer, request.address(), request.address() + BAD, 0, 0, 0));
        }

        @Override
        public void close() {
            Library.run("ibv_destroy_srq", pointer);
            request.close();
        }
    }

    @Override
    public MemoryRegion register(long address, long bytes, int access) {
        // Only this form takes the optional flags, such as relaxed ordering.
        long region = Library.create("ibv_reg_mr_iova2", pointer, address, bytes, address, access);
        return new Pinned(region, Raw.getInt(region + Abi.Mr.LKEY), Raw.getInt(region + Abi.Mr.RKEY));
    }

    @Override
    public SharedReceiveQueue createReceiveQueue(int depth) {
        try (Struct attributes = Struct.allocate(SrqInitAttr.SIZE)) {
            attributes.put32(SrqInitAttr.MAX_WR, depth).put32(SrqInitAttr.MAX_SGE, 1);
            return new Receives(
                    Library.create("ibv_create_srq", pointer, attributes.address()),
                    Library.operation(device.context, Abi.Context.POST_SRQ_RECV),
                    Struct.allocate(Receives.BAD + Long.BYTES));
        }
    }

    @Override
    public AddressHandle createAddressHandle(Path path) {
        try (Struct attributes = Struct.allocate(Abi.AhAttr.SIZE)) {
            device.tables.describePath(attributes, path);
            return new Handle(Library.create("ibv_create_ah", pointer, attributes.address()));
        }
    }

    @Override
    public QueuePair createQueuePair(
            QueuePair.Type type, CompletionQueue completions, SharedReceiveQueue receives, int sendDepth) {
        return new NativeQueuePair(
                this, type, ((NativeCompletionQueue) completions).pointer, ((Receives) receives).pointer, sendDepth);
    }

    @Override
    public void close() {
        Library.run("ibv_dealloc_pd", pointer);
    }
}
