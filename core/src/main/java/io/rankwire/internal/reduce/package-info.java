/**
 * Element-wise reductions over regions. The loops for each type and operator are written during the build, by {@code
 * src/build/KernelGenerator.java}. Uses only {@code memory}.
 */
@NullMarked
package io.rankwire.internal.reduce;

import org.jspecify.annotations.NullMarked;
