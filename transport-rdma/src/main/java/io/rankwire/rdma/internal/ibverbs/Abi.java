package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.rdma.internal.verbs.ProtectionDomain;

/**
 * Sizes, offsets and constants of {@code infiniband/verbs.h}. A nested class is named after its struct and a constant
 * after its field, which is how a test checks each against the installed header.
 */
final class Abi {
    private Abi() {}

    /** The fast verbs have no symbols: they are function pointers in the context. */
    interface Context {
        int POLL_CQ = 96;
        int REQ_NOTIFY_CQ = 104;
        int POST_SRQ_RECV = 168;
        int POST_SEND = 208;
        int ASYNC_FD = 268;
    }

    interface DeviceAttr {
        int SIZE = 232;
        int MAX_QP = 108;
        int MAX_CQE = 132;
        int MAX_QP_RD_ATOM = 144;
        int MAX_SRQ_WR = 216;
        int PHYS_PORT_CNT = 227;
    }

    interface PortAttr {
        int SIZE = 52;
        int STATE = 0;
        int ACTIVE_MTU = 8;
        int GID_TBL_LEN = 12;
        int PKEY_TBL_LEN = 32;
        int LID = 34;
        int ACTIVE_WIDTH = 43;
        int ACTIVE_SPEED = 44;
        int LINK_LAYER = 46;
        int FLAGS = 47;
    }

    interface AsyncEvent {
        int SIZE = 16;
        int ELEMENT = 0;
        int EVENT_TYPE = 8;
    }

    interface GidEntry {
        int SIZE = 32;
        int GID = 0;
        int GID_TYPE = 24;
    }

    interface Mr {
        int LKEY = 36;
        int RKEY = 40;
    }

    interface Qp {
        int QP_NUM = 52;
    }

    interface CompChannel {
        int FD = 8;
    }

    interface SrqInitAttr {
        int SIZE = 24;
        int MAX_WR = 8;
        int MAX_SGE = 12;
    }

    interface QpInitAttr {
        int SIZE = 64;
        int SEND_CQ = 8;
        int RECV_CQ = 16;
        int SRQ = 24;
        int MAX_SEND_WR = 32;
        int MAX_SEND_SGE = 40;
        int MAX_INLINE_DATA = 48;
        int QP_TYPE = 52;
    }

    interface QpAttr {
        int SIZE = 144;
        int QP_STATE = 0;
        int PATH_MTU = 8;
        int QKEY = 16;
        int RQ_PSN = 20;
        int SQ_PSN = 24;
        int DEST_QP_NUM = 28;
        int QP_ACCESS_FLAGS = 32;
        int AH_ATTR = 56;
        int PKEY_INDEX = 120;
        int MAX_RD_ATOMIC = 126;
        int MAX_DEST_RD_ATOMIC = 127;
        int MIN_RNR_TIMER = 128;
        int PORT_NUM = 129;
        int TIMEOUT = 130;
        int RETRY_CNT = 131;
        int RNR_RETRY = 132;
    }

    interface AhAttr {
        int SIZE = 32;
        int DGID = 0;
        int SGID_INDEX = 20;
        int HOP_LIMIT = 21;
        int TRAFFIC_CLASS = 22;
        int DLID = 24;
        int SL = 26;
        int IS_GLOBAL = 29;
        int PORT_NUM = 30;
    }

    interface SendWr {
        int SIZE = 128;
        int WR_ID = 0;
        int SG_LIST = 16;
        int NUM_SGE = 24;
        int OPCODE = 28;
        int SEND_FLAGS = 32;
        int RDMA_REMOTE_ADDR = 40;
        int RDMA_RKEY = 48;
        int UD_AH = 40;
        int UD_REMOTE_QPN = 48;
        int UD_REMOTE_QKEY = 52;
    }

    interface RecvWr {
        int SIZE = 32;
        int WR_ID = 0;
        int SG_LIST = 16;
        int NUM_SGE = 24;
    }

    interface Sge {
        int SIZE = 16;
        int ADDR = 0;
        int LENGTH = 8;
        int LKEY = 12;
    }

    interface Wc {
        int SIZE = 48;
        int WR_ID = 0;
        int STATUS = 8;
        int BYTE_LEN = 20;
        int QP_NUM = 28;
    }

    /** Enumerators, without their {@code IBV_}. */
    interface Ibv {
        int PORT_ACTIVE = 4;
        int QPF_GRH_REQUIRED = 1;
        int ACCESS_RELAXED_ORDERING = ProtectionDomain.RELAXED_ORDERING;
        int LINK_LAYER_ETHERNET = 2;
        int GID_TYPE_ROCE_V2 = 2;
        int QPT_RC = 2;
        int QPT_UD = 4;
        int QPS_INIT = 1;
        int QPS_RTR = 2;
        int QPS_RTS = 3;
        int QPS_ERR = 6;
        int SEND_SIGNALED = 2;
        int SEND_INLINE = 8;
        int QP_STATE = 1;
        int QP_ACCESS_FLAGS = 1 << 3;
        int QP_PKEY_INDEX = 1 << 4;
        int QP_PORT = 1 << 5;
        int QP_QKEY = 1 << 6;
        int QP_AV = 1 << 7;
        int QP_PATH_MTU = 1 << 8;
        int QP_TIMEOUT = 1 << 9;
        int QP_RETRY_CNT = 1 << 10;
        int QP_RNR_RETRY = 1 << 11;
        int QP_RQ_PSN = 1 << 12;
        int QP_MAX_QP_RD_ATOMIC = 1 << 13;
        int QP_MIN_RNR_TIMER = 1 << 15;
        int QP_SQ_PSN = 1 << 16;
        int QP_MAX_DEST_RD_ATOMIC = 1 << 17;
        int QP_DEST_QPN = 1 << 20;
    }
}
