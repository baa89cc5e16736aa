/**
 * The transport SPI. <b>Experimental:</b> unlike the rest of the API, it may change in any release.
 *
 * <p>A transport only moves bytes; matching, protocols and collectives are written once, above it.
 */
@NullMarked
package io.rankwire.spi;

import org.jspecify.annotations.NullMarked;
