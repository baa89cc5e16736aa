package io.rankwire.cuda.internal;

import io.rankwire.cuda.CudaException;

/** The values of {@code ncclResult_t}, in their order. */
enum NcclResult {
    SUCCESS("ncclSuccess"),
    UNHANDLED_CUDA_ERROR("ncclUnhandledCudaError"),
    SYSTEM_ERROR("ncclSystemError"),
    INTERNAL_ERROR("ncclInternalError"),
    INVALID_ARGUMENT("ncclInvalidArgument"),
    INVALID_USAGE("ncclInvalidUsage"),
    REMOTE_ERROR("ncclRemoteError"),
    IN_PROGRESS("ncclInProgress");

    final String symbol;

    NcclResult(String symbol) {
        this.symbol = symbol;
    }

    /** An error that a later version has added counts as an internal one. */
    static NcclResult of(int code) {
        return code >= 0 && code < values().length ? values()[code] : INTERNAL_ERROR;
    }

    CudaException exception(String problem) {
        return new CudaException(symbol, problem);
    }
}
