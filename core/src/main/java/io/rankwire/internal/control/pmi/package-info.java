/** Clients of the process managers of Slurm, MPICH and Open MPI. Uses system calls only. */
@NullMarked
package io.rankwire.internal.control.pmi;

import org.jspecify.annotations.NullMarked;
