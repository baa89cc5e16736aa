package io.rankwire.cuda;

import io.rankwire.RankwireException;

/** CUDA or NCCL is missing, or has refused a call. The message has the error's name and the remedy. Experimental. */
public final class CudaException extends RankwireException {
    private static final long serialVersionUID = 1;

    /** As CUDA or NCCL spells it. */
    private final String errorName;

    /**
     * Makes one.
     *
     * @param errorName as CUDA or NCCL spells it
     * @param problem what went wrong, and the remedy
     */
    public CudaException(String errorName, String problem) {
        super(errorName + ": " + problem);
        this.errorName = errorName;
    }

    /** {@return such as {@code CUDA_ERROR_OUT_OF_MEMORY} or {@code ncclInvalidUsage}} */
    public String errorName() {
        return errorName;
    }
}
