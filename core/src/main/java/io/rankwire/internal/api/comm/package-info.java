/**
 * Communicators, bridges, groups, graphs and windows. Uses the rest of the API's implementation.
 */
@NullMarked
package io.rankwire.internal.api.comm;

import org.jspecify.annotations.NullMarked;
