package io.rankwire.rdma.internal.verbs;

/** The statuses of verbs, in its order and with its names, which are what an administrator will search for. */
public enum CompletionStatus {
    SUCCESS,
    LOC_LEN_ERR,
    LOC_QP_OP_ERR,
    LOC_EEC_OP_ERR,
    LOC_PROT_ERR,
    WR_FLUSH_ERR,
    MW_BIND_ERR,
    BAD_RESP_ERR,
    LOC_ACCESS_ERR,
    REM_INV_REQ_ERR,
    REM_ACCESS_ERR,
    REM_OP_ERR,
    RETRY_EXC_ERR,
    RNR_RETRY_EXC_ERR,
    LOC_RDD_VIOL_ERR,
    REM_INV_RD_REQ_ERR,
    REM_ABORT_ERR,
    INV_EECN_ERR,
    INV_EEC_STATE_ERR,
    FATAL_ERR,
    RESP_TIMEOUT_ERR,
    GENERAL_ERR;

    private static final CompletionStatus[] ALL = values();

    public static CompletionStatus of(int code) {
        return code >= 0 && code < ALL.length ? ALL[code] : GENERAL_ERR;
    }

    public String describe() {
        return "IBV_WC_" + name()
                + switch (this) {
                    case RETRY_EXC_ERR ->
                        " (no answer: the peer has ended, or its link, address or partition is out of reach)";
                    case REM_ACCESS_ERR -> " (the peer's memory is not registered for this key and range)";
                    case LOC_PROT_ERR -> " (the local memory is not registered for this key and range)";
                    case WR_FLUSH_ERR -> " (the connection had already failed)";
                    default -> "";
                };
    }
}
