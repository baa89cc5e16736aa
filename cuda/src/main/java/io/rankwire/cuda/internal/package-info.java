/**
 * The bindings of the CUDA driver and NCCL, and the staging of device memory: start at {@code Stager}. Uses core's memory
 * and system calls, and nothing of its engine.
 */
@NullMarked
package io.rankwire.cuda.internal;

import org.jspecify.annotations.NullMarked;
