/**
 * What a rank's communicators share, and what the parts of one share. Uses spans.
 */
@NullMarked
package io.rankwire.internal.api.rank;

import org.jspecify.annotations.NullMarked;
