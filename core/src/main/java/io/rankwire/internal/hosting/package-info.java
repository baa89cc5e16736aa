/**
 * Several ranks in one JVM, under {@code jrun --ranks-per-jvm} and in the simulator. Start at {@link
 * io.rankwire.internal.hosting.HostedRank}, which gives a rank what a process would. {@code SharedJvm} is the main class.
 *
 * <p>Uses {@code job} and everything below it.
 */
@NullMarked
package io.rankwire.internal.hosting;

import org.jspecify.annotations.NullMarked;
