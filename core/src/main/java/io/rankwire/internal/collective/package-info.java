/**
 * Collective calls. {@code plan} chooses an algorithm and writes its steps, and {@code exec} runs them, with {@code shm} for
 * the group steps and {@code check} to find ranks that made different calls. Only {@code exec} knows the others; they share
 * nothing but {@code plan.schedule}.
 */
@NullMarked
package io.rankwire.internal.collective;

import org.jspecify.annotations.NullMarked;
