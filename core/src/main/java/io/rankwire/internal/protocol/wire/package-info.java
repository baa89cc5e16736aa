/**
 * The frames, and the connection to each peer that all protocols send them on. Uses no other protocol.
 */
@NullMarked
package io.rankwire.internal.protocol.wire;

import org.jspecify.annotations.NullMarked;
