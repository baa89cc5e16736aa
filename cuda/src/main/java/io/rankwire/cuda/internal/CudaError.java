package io.rankwire.cuda.internal;

import io.rankwire.cuda.CudaException;

/** The driver's errors that have a remedy, without their prefix. */
public enum CudaError {
    INVALID_VALUE(1, "check that wrapped memory has not been freed"),
    OUT_OF_MEMORY(2, "free some with Gpu.free, ask for less, or see in nvidia-smi who else uses the GPU"),
    STUB_LIBRARY(34, "the toolkit's stub of libcuda was loaded; take its stubs folder off LD_LIBRARY_PATH"),
    DEVICE_UNAVAILABLE(46, "the GPU is another process's alone; give each rank its own with jrun --gpus-per-rank 1"),
    NO_DEVICE(100, "check nvidia-smi and CUDA_VISIBLE_DEVICES, and that the job or container was given a GPU"),
    INVALID_DEVICE(101, "use the Gpu that the memory lies on"),
    INVALID_CONTEXT(201, "for a library with a context of its own, use Gpu.ofCurrentContext() on its thread"),
    ILLEGAL_ADDRESS(
            700, "a kernel has faulted, and the process cannot use the GPU again; find it with compute-sanitizer"),
    SYSTEM_DRIVER_MISMATCH(803, "libcuda and the kernel's driver differ in version; reboot, or reinstall the driver");

    final int code;
    final String remedy;

    CudaError(int code, String remedy) {
        this.code = code;
        this.remedy = remedy;
    }

    public CudaException exception(String problem) {
        return exception(problem, remedy);
    }

    public CudaException exception(String problem, String ownRemedy) {
        return new CudaException("CUDA_ERROR_" + name(), problem + "; " + ownRemedy);
    }
}
