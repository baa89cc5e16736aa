/**
 * Messages that travel with their envelope. Uses matching and credit.
 */
@NullMarked
package io.rankwire.internal.protocol.eager;

import org.jspecify.annotations.NullMarked;
