/**
 * {@code jrun check}. {@link io.rankwire.launcher.check.Inspection} runs three small programs on the hosts in turn, each of
 * which prints its own records. {@code Findings} judges those, and the two reports show them. It may use {@code job}.
 */
@NullMarked
package io.rankwire.launcher.check;

import org.jspecify.annotations.NullMarked;
