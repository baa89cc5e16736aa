/** The Aeron transport. It may use the SPI, core's network helpers, Aeron and Agrona. */
@NullMarked
package io.rankwire.transport.aeron;

import org.jspecify.annotations.NullMarked;
