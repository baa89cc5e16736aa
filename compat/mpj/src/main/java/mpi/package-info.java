/**
 * MPI for programs written for MPJ Express, on Rankwire. Start at {@link mpi.MPI}. Each call means what the MPI standard
 * says of its namesake.
 *
 * <p>A buffer is an array of the datatype's elements, and offsets, extents and displacements count those. Where MPI
 * would give a null communicator, the result is {@code null}. Errors are thrown as {@link mpi.MPIException}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
