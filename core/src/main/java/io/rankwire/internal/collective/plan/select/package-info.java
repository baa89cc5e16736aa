/**
 * Chooses an algorithm for each call, from facts that all ranks share. Uses {@code algorithm}, {@code topology}, {@code
 * schedule} and {@code settings}.
 */
@NullMarked
package io.rankwire.internal.collective.plan.select;

import org.jspecify.annotations.NullMarked;
