/**
 * Collectives as group steps, for a team that is one group in shared memory. Each has a stand-in of messages that
 * combines in the same order, for a communicator that got no control blocks. Uses the flat algorithms.
 */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.group;

import org.jspecify.annotations.NullMarked;
