/**
 * What all parts of {@code jrun} share. {@code cli} reads the command line, with {@code hosts} and {@code program};
 * {@code job} then supervises one {@code agent} for each host.
 */
@NullMarked
package io.rankwire.launcher;

import org.jspecify.annotations.NullMarked;
