/**
 * Where a rank's time goes: flight recorder events, the trace, totals and the JMX bean. Uses the protocols and the control plane.
 *
 * <p>Start at {@link io.rankwire.internal.observe.Instruments}.
 */
@NullMarked
package io.rankwire.internal.observe;

import org.jspecify.annotations.NullMarked;
