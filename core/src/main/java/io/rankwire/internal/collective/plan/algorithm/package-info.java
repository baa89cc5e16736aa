/**
 * What collective algorithms are written with. An algorithm is a pure function that writes one member's {@link
 * io.rankwire.internal.collective.plan.algorithm.Part} for a {@link io.rankwire.internal.collective.plan.algorithm.Team}, and predicts the team's time.
 * The algorithms are in the sub-packages. Uses {@code schedule} and {@code topology}.
 *
 * <p>A <em>vector</em> is the whole of a call's data, a <em>block</em> one member's share of it, and a <em>segment</em>
 * what moves through a pipeline at once. Counts are in units. Sizes in bytes are those of the vector.
 */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm;

import org.jspecify.annotations.NullMarked;
