/** Byte-addressed access to users' and transports' memory. Uses system calls and the SPI's view of a buffer. */
@NullMarked
package io.rankwire.internal.memory;

import org.jspecify.annotations.NullMarked;
