/**
 * Starts, watches and ends the ranks of one host, and relays their frames. It runs inside {@code jrun} for the local
 * host, and as {@link io.rankwire.launcher.agent.AgentMain} elsewhere. Uses core's bootstrap, and not picocli.
 */
@NullMarked
package io.rankwire.launcher.agent;

import org.jspecify.annotations.NullMarked;
