/**
 * The TCP transport: connecting, proving, framing and resuming. Start at {@code TcpLane}. It may use the SPI, core's
 * network helpers and {@code socket}.
 */
@NullMarked
package io.rankwire.transport.netty;

import org.jspecify.annotations.NullMarked;
