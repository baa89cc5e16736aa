/** Verbs on real devices, through libibverbs on 64-bit Linux. It may use the verbs and transport packages. */
@NullMarked
package io.rankwire.rdma.internal.ibverbs;

import org.jspecify.annotations.NullMarked;
