/**
 * The table of endpoints, their rails, and the polling of all transports as one. Uses the chosen lanes.
 */
@NullMarked
package io.rankwire.internal.transport.endpoint;

import org.jspecify.annotations.NullMarked;
