/* What the stand-in for libcuda offers beside cuda.h: to the stand-in for NCCL, and to the suites. */
#include <cuda.h>

/* Ends the process, for a use that the real library would punish with a crash, a stall or wrong data. */
_Noreturn void standInViolation(const char *what);

/* Puts work on a stream. Once its turn has come, step is called until it returns true. */
CUresult standInEnqueue(CUstream stream, int (*step)(void *), void *argument);

/* Where a range of device memory really lies. */
void *standInBytes(CUdeviceptr address, size_t bytes);

/* Fails every later copy that covers this byte. */
long standInPoison(CUdeviceptr address);

/* When the first and the last copy of an allocation were started, on the monotonic clock, and how many there were. */
long standInFirstCopy(CUdeviceptr address);
long standInLastCopy(CUdeviceptr address);
long standInCopies(CUdeviceptr address);

/* The calls so far that wait for the device, the pinned bytes, and the objects that have not been freed. */
long standInWaits(void);
long standInPinned(void);
long standInObjects(void);
