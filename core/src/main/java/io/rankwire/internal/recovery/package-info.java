/**
 * Agreement among ranks, some of which may die meanwhile. Uses messaging.
 *
 * <p>Start at {@link io.rankwire.internal.recovery.Agreement}. Everything runs under the engine's lock.
 */
@NullMarked
package io.rankwire.internal.recovery;

import org.jspecify.annotations.NullMarked;
