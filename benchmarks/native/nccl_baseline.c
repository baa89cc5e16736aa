/* NCCL called from C, for GpuRatios. It is given its functions, so it builds without NVIDIA's headers or libraries. */
#include <stddef.h>

typedef int all_reduce(const void *input, void *output, size_t count, int type, int op, void *comm, void *stream);

/* Returns the first error, or 0. */
int all_reduces(all_reduce *call, void *data, size_t count, int type, int op, void *comm, void *stream, long runs) {
    int result = 0;
    while (runs-- > 0 && result == 0) result = call(data, data, count, type, op, comm, stream);
    return result;
}
