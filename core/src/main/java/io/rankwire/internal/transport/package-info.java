/** The built-in transports, and the choice of lanes. Uses the SPI, memory, bootstrap, settings and system calls. */
@NullMarked
package io.rankwire.internal.transport;

import org.jspecify.annotations.NullMarked;
