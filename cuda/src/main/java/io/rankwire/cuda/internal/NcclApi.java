package io.rankwire.cuda.internal;

/** The functions, constants and layouts of {@code nccl.h} that are used. */
public enum NcclApi implements NativeLibrary.Prototype {
    GET_VERSION("ncclGetVersion", "ncclResult_t(int *)"),
    GET_UNIQUE_ID("ncclGetUniqueId", "ncclResult_t(ncclUniqueId *)"),
    COMM_INIT("ncclCommInitRankConfig", "ncclResult_t(ncclComm_t *, int, ncclUniqueId, int, ncclConfig_t *)"),
    COMM_FINALIZE("ncclCommFinalize", "ncclResult_t(ncclComm_t)"),
    COMM_DESTROY("ncclCommDestroy", "ncclResult_t(ncclComm_t)"),
    COMM_ABORT("ncclCommAbort", "ncclResult_t(ncclComm_t)"),
    GET_ASYNC_ERROR("ncclCommGetAsyncError", "ncclResult_t(ncclComm_t, ncclResult_t *)"),
    GET_LAST_ERROR("ncclGetLastError", "const char *(ncclComm_t)"),
    GROUP_START("ncclGroupStart", "ncclResult_t(void)"),
    GROUP_END("ncclGroupEnd", "ncclResult_t(void)"),
    ALL_REDUCE(
            "ncclAllReduce",
            "ncclResult_t(const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, ncclComm_t, cudaStream_t)"),
    BROADCAST(
            "ncclBroadcast",
            "ncclResult_t(const void *, void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t)"),
    REDUCE(
            "ncclReduce",
            "ncclResult_t(const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, int, ncclComm_t, cudaStream_t)"),
    ALL_GATHER("ncclAllGather", "ncclResult_t(const void *, void *, size_t, ncclDataType_t, ncclComm_t, cudaStream_t)"),
    REDUCE_SCATTER(
            "ncclReduceScatter",
            "ncclResult_t(const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, ncclComm_t, cudaStream_t)"),
    SEND("ncclSend", "ncclResult_t(const void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t)"),
    RECV("ncclRecv", "ncclResult_t(void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t)");

    public static final int NCCL_UNIQUE_ID_BYTES = 128;
    static final int NCCL_CONFIG_UNDEF_INT = Integer.MIN_VALUE;
    static final int CONFIG_MAGIC = 0xCAFEBEEF;
    public static final int NCCL_SUM = 0;
    public static final int NCCL_PROD = 1;
    public static final int NCCL_MAX = 2;
    public static final int NCCL_MIN = 3;
    public static final int NCCL_AVG = 4;
    public static final int NCCL_INT8 = 0;
    public static final int NCCL_INT32 = 2;
    public static final int NCCL_INT64 = 4;
    public static final int NCCL_FLOAT16 = 6;
    public static final int NCCL_FLOAT32 = 7;
    public static final int NCCL_FLOAT64 = 8;
    public static final int NCCL_BFLOAT16 = 9;

    /** The offsets in the {@code ncclConfig_t} of NCCL 2.27. Later versions go by the size and the version in it. */
    static final class Config {
        static final int SIZE = 0;
        static final int MAGIC = 8;
        static final int VERSION = 12;
        static final int BLOCKING = 16;
        static final int NET_NAME = 32;
        static final int COMM_NAME = 48;
        static final int BYTES = 72;

        private Config() {}
    }

    private final String symbol;
    private final String type;

    NcclApi(String symbol, String type) {
        this.symbol = symbol;
        this.type = type;
    }

    @Override
    public String symbol() {
        return symbol;
    }

    @Override
    public String type() {
        return type;
    }
}
