/**
 * Calls that go on after they have returned, and the waits for them. Uses spans and the rank.
 */
@NullMarked
package io.rankwire.internal.api.request;

import org.jspecify.annotations.NullMarked;
