/** Lets a program import MPJ Express's device layer, as many do without using it. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
