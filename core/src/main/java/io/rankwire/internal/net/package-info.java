/**
 * What the socket transports share: a host's interfaces, their pairing into rails, and the threads that wake a sleeping
 * rank. It may use the SPI, settings, {@code os} and the helpers of {@code control}.
 */
@NullMarked
package io.rankwire.internal.net;

import org.jspecify.annotations.NullMarked;
