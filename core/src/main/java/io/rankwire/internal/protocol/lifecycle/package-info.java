/**
 * What happens to transfers when a context, a peer or this rank ends. Uses all protocols.
 */
@NullMarked
package io.rankwire.internal.protocol.lifecycle;

import org.jspecify.annotations.NullMarked;
