/**
 * Spans, blocks, types and operations, and the checks of arguments. Uses memory and the reducers.
 */
@NullMarked
package io.rankwire.internal.api.span;

import org.jspecify.annotations.NullMarked;
