/**
 * What the network transports share: a host's interfaces, their pairing into rails, and the threads that wake sleeping
 * ranks. It may use the SPI, settings, {@code memory}, {@code os} and the helpers of {@code control}.
 */
@NullMarked
package io.rankwire.internal.net;

import org.jspecify.annotations.NullMarked;
