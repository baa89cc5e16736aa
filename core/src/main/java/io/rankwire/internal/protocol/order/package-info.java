/**
 * Chooses a protocol for each send, and keeps the order of messages across protocols. Uses both, and credit.
 */
@NullMarked
package io.rankwire.internal.protocol.order;

import org.jspecify.annotations.NullMarked;
