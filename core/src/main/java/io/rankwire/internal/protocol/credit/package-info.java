/**
 * Bounds what peers can make a rank keep for them. Uses the wire.
 */
@NullMarked
package io.rankwire.internal.protocol.credit;

import org.jspecify.annotations.NullMarked;
