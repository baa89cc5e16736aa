/**
 * Turns values into spans and back. Uses spans.
 *
 * <p>Start at {@link io.rankwire.internal.api.codec.ValueCodec}. Records and collections are written by a tree of
 * {@code Format}s, which {@code Formats} builds from their declared types.
 */
@NullMarked
package io.rankwire.internal.api.codec;

import org.jspecify.annotations.NullMarked;
