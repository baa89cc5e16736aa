/**
 * Looks into a rank for reports and counters, and changes nothing. Uses all protocols.
 */
@NullMarked
package io.rankwire.internal.protocol.inspect;

import org.jspecify.annotations.NullMarked;
