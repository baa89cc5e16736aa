/**
 * MPI's meaning on Rankwire's public API, for both dialects: datatypes as spans, requests, communicators, collectives
 * and topologies. Offsets and sizes are in bytes here. A broken rule is a {@link io.rankwire.mpi.internal.Fault}, which
 * each dialect reports in its own way.
 */
@NullMarked
package io.rankwire.mpi.internal;

import org.jspecify.annotations.NullMarked;
