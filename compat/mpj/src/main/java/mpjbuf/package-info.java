/** The one class of MPJ Express's buffering layer that the {@code mpi} package needs. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
