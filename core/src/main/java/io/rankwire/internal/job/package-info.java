/**
 * Puts the layers of a rank together, and takes them apart. It may use every other package.
 */
@NullMarked
package io.rankwire.internal.job;

import org.jspecify.annotations.NullMarked;
