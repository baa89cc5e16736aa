/** The part of MPJ Express's buffering layer that programs need for {@code Pack} and {@code Unpack}. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
