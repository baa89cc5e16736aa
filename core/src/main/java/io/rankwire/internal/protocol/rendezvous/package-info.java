/**
 * Messages that move once their receive is known. Uses matching.
 */
@NullMarked
package io.rankwire.internal.protocol.rendezvous;

import org.jspecify.annotations.NullMarked;
