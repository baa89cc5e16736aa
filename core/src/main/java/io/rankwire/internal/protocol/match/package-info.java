/**
 * Sends, receives and their contexts, and the queues in which they find each other. Uses the wire's keys.
 */
@NullMarked
package io.rankwire.internal.protocol.match;

import org.jspecify.annotations.NullMarked;
