package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.Libc;
import io.rankwire.rdma.internal.ibverbs.Abi.Ibv;
import io.rankwire.rdma.internal.ibverbs.Abi.QpAttr;
import io.rankwire.rdma.internal.ibverbs.Abi.QpInitAttr;
import io.rankwire.rdma.internal.ibverbs.Abi.SendWr;
import io.rankwire.rdma.internal.ibverbs.Abi.Sge;
import io.rankwire.rdma.internal.verbs.Path;
import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import io.rankwire.rdma.internal.verbs.QueuePair;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.rdma.internal.verbs.WorkRequest;
import java.lang.foreign.MemorySegment;

/** An {@code ibv_qp}. */
final class NativeQueuePair implements QueuePair {
    /** Verbs cannot be asked for a device's limit, so these are tried in turn. */
    private static final int[] INLINE_BYTES = {188, 64, 0};

    /** Keeps other programs' datagrams out; it is no secret. */
    private static final int DATAGRAM_KEY = 0x52574952;

    /** 4.096 µs × 2^18 is about a second for each of 7 retries, which outlasts a subnet manager's rerouting. */
    private static final int ACK_TIMEOUT = 18;

    private static final int RETRIES = 7;

    /** The code for 0.64 ms between tries at a peer that has no receive. */
    private static final int RECEIVE_WAIT = 12;

    /** The request is followed by its one piece, and the pointer that a failed post sets. */
    private static final int PIECE = SendWr.SIZE;

    private static final int BAD = PIECE + Sge.SIZE;

    private final NativeDevice device;
    private final boolean reliable;
    private final long pointer;
    private final int number;
    private final int inlineBytes;
    private final MemorySegment post;
    private final Struct wire;

    NativeQueuePair(NativeDomain domain, Type type, long completions, long receives, int sendDepth) {
        device = domain.device();
        reliable = type == Type.RELIABLE;
        try (Struct init = Struct.allocate(QpInitAttr.SIZE)) {
            long created = 0;
            for (int i = 0; created == 0; i++) {
                init.put64(QpInitAttr.SEND_CQ, completions)
                        .put64(QpInitAttr.RECV_CQ, completions)
                        .put64(QpInitAttr.SRQ, receives)
                        .put32(QpInitAttr.MAX_SEND_WR, sendDepth)
                        .put32(QpInitAttr.MAX_SEND_SGE, 1)
                        .put32(QpInitAttr.MAX_INLINE_DATA, INLINE_BYTES[i])
                        .put32(QpInitAttr.QP_TYPE, reliable ? Ibv.QPT_RC : Ibv.QPT_UD);
                created = INLINE_BYTES[i] > 0
                        ? Library.call("ibv_create_qp", domain.pointer(), init.address())
                        : Library.create("ibv_create_qp", domain.pointer(), init.address());
            }
            pointer = created;
            inlineBytes = init.get32(QpInitAttr.MAX_INLINE_DATA);
        }
        number = Raw.getInt(pointer + Abi.Qp.QP_NUM);
        post = Library.operation(device.context, Abi.Context.POST_SEND);
        wire = Struct.allocate(BAD + Long.BYTES);
        wire.put64(SendWr.SG_LIST, wire.address() + PIECE);
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public int inlineBytes() {
        return inlineBytes;
    }

    @Override
    public void toInit() {
        int access = ProtectionDomain.REMOTE_WRITE | ProtectionDomain.REMOTE_READ;
        modify(
                state(Ibv.QPS_INIT)
                        .put16(QpAttr.PKEY_INDEX, device.tables.partitionIndex)
                        .put8(QpAttr.PORT_NUM, device.tables.port)
                        .put32(QpAttr.QP_ACCESS_FLAGS, access)
                        .put32(QpAttr.QKEY, DATAGRAM_KEY),
                Ibv.QP_PKEY_INDEX | Ibv.QP_PORT | (reliable ? Ibv.QP_ACCESS_FLAGS : Ibv.QP_QKEY));
    }

    @Override
    public void toReadyToReceive(Path path, int peerNumber, int peerSequence) {
        int mtuBytes = Math.min(path.destination().mtuBytes(), device.tables.address.mtuBytes());
        Struct attributes = state(Ibv.QPS_RTR)
                .put32(QpAttr.PATH_MTU, Integer.numberOfTrailingZeros(mtuBytes / 128))
                .put32(QpAttr.DEST_QP_NUM, peerNumber)
                .put32(QpAttr.RQ_PSN, peerSequence)
                .put8(QpAttr.MAX_DEST_RD_ATOMIC, device.readDepth)
                .put8(QpAttr.MIN_RNR_TIMER, RECEIVE_WAIT);
        device.tables.describePath(new Struct(attributes.address() + QpAttr.AH_ATTR), path);
        int fields = Ibv.QP_AV
                | Ibv.QP_PATH_MTU
                | Ibv.QP_DEST_QPN
                | Ibv.QP_RQ_PSN
                | Ibv.QP_MAX_DEST_RD_ATOMIC
                | Ibv.QP_MIN_RNR_TIMER;
        modify(attributes, reliable ? fields : 0);
    }

    @Override
    public void toReadyToSend(int sequence, int receiveRetries) {
        int fields = Ibv.QP_TIMEOUT | Ibv.QP_RETRY_CNT | Ibv.QP_RNR_RETRY | Ibv.QP_MAX_QP_RD_ATOMIC;
        modify(
                state(Ibv.QPS_RTS)
                        .put32(QpAttr.SQ_PSN, sequence)
                        .put8(QpAttr.TIMEOUT, ACK_TIMEOUT)
                        .put8(QpAttr.RETRY_CNT, RETRIES)
                        .put8(QpAttr.RNR_RETRY, receiveRetries)
                        .put8(QpAttr.MAX_RD_ATOMIC, device.readDepth),
                Ibv.QP_SQ_PSN | (reliable ? fields : 0));
    }

    @Override
    public void toError() {
        modify(state(Ibv.QPS_ERR), 0);
    }

    @Override
    public void post(WorkRequest request) {
        // A piece of length 0 means 2 GiB to some devices.
        wire.put64(SendWr.WR_ID, request.id)
                .put32(SendWr.NUM_SGE, request.bytes == 0 ? 0 : 1)
                .put32(SendWr.OPCODE, request.opcode.code)
                .put32(
                        SendWr.SEND_FLAGS,
                        (request.signalled ? Ibv.SEND_SIGNALED : 0) | (request.inline ? Ibv.SEND_INLINE : 0))
                .put64(PIECE + Sge.ADDR, request.address)
                .put32(PIECE + Sge.LENGTH, request.bytes)
                .put32(PIECE + Sge.LKEY, request.localKey);
        if (request.destination instanceof NativeDomain.Handle(long handle)) {
            wire.put64(SendWr.UD_AH, handle)
                    .put32(SendWr.UD_REMOTE_QPN, request.destinationNumber)
                    .put32(SendWr.UD_REMOTE_QKEY, DATAGRAM_KEY);
        } else if (!reliable) {
            throw new VerbsException("ibv_post_send: a datagram needs a destination", VerbsException.EINVAL);

        } else {
            wire.put64(SendWr.RDMA_REMOTE_ADDR, request.remoteAddress).put32(SendWr.RDMA_RKEY, request.remoteKey);
        }
        Library.check("ibv_post_send", (int)
                Libc.callWithErrno(post, pointer, wire.address(), wire.address() + BAD, 0, 0, 0));
    }

    @Override
    public void close() {
        Library.run("ibv_destroy_qp", pointer);
        wire.close();
    }

    private static Struct state(int state) {
        return Struct.allocate(QpAttr.SIZE).put32(QpAttr.QP_STATE, state);
    }

    private void modify(Struct attributes, int fields) {
        try (attributes) {
            Library.run("ibv_modify_qp", pointer, attributes.address(), Ibv.QP_STATE | fields);
        }
    }
}
