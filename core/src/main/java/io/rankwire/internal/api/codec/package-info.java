/**
 * Turns values into spans and back. Uses spans.
 */
@NullMarked
package io.rankwire.internal.api.codec;

import org.jspecify.annotations.NullMarked;
