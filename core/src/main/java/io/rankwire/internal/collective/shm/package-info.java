/**
 * Carries out group steps in a host's shared memory. Each rank has a <em>segment</em>, which holds a <em>control
 * block</em> for each of its communicators. A control block has a <em>channel</em> for each group that the rank is in, where
 * it posts its data in numbered <em>chunks</em> for the other members to read.
 *
 * <p>Uses {@code plan.schedule}, the kernels and the transport's common memory. Everything runs under the engine's lock.
 */
@NullMarked
package io.rankwire.internal.collective.shm;

import org.jspecify.annotations.NullMarked;
