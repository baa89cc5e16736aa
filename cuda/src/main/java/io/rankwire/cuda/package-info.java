/**
 * NVIDIA GPUs: {@link io.rankwire.cuda.Gpu} makes spans of device memory, and {@link io.rankwire.cuda.Nccl} moves them with
 * NCCL. Experimental: it has not run on a GPU, and may change in any release.
 */
@NullMarked
package io.rankwire.cuda;

import org.jspecify.annotations.NullMarked;
