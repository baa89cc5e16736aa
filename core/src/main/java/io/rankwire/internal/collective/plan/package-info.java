/**
 * Decides what a collective call does, and touches no data. {@code schedule} describes calls and steps, {@code
 * algorithm} writes and prices the steps, and {@code select} chooses among the algorithms. Uses {@code topology} and
 * {@code settings}.
 */
@NullMarked
package io.rankwire.internal.collective.plan;

import org.jspecify.annotations.NullMarked;
