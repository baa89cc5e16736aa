/**
 * Shows the program's regions, and its calls that take several operations, to whatever observes the rank. Uses the rank.
 */
@NullMarked
package io.rankwire.internal.api.profile;

import org.jspecify.annotations.NullMarked;
