/** Byte-addressed access to users' and transports' memory. Uses only the transport SPI's view of a buffer. */
@NullMarked
package io.rankwire.internal.memory;

import org.jspecify.annotations.NullMarked;
