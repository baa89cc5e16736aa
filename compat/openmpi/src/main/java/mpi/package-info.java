/**
 * MPI for programs written for Open MPI's Java binding, on Rankwire. Start at {@link mpi.MPI}. Each call means what the
 * MPI standard says of its namesake.
 *
 * <p>A buffer is a primitive array or an NIO buffer, of any class whatever the datatype. An NIO buffer counts from its
 * index 0 to its capacity, and {@code MPI.slice} gives an offset. An error ends the job, unless the communicator,
 * window or file has the handler {@link mpi.MPI#ERRORS_RETURN}: then it is thrown as an {@link mpi.MPIException}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
