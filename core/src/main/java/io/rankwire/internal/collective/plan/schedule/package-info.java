/** The description of a collective call, and of the steps that carry it out on one rank. Uses nothing else. */
@NullMarked
package io.rankwire.internal.collective.plan.schedule;

import org.jspecify.annotations.NullMarked;
