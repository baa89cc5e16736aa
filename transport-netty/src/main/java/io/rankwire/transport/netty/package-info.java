/** The TCP transport: connecting, proving and framing. It may use the SPI, core's network helpers and {@code socket}. */
@NullMarked
package io.rankwire.transport.netty;

import org.jspecify.annotations.NullMarked;
