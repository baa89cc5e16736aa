/** System calls, one small class to a subject. Nothing here loads until it is used. Uses nothing else of Rankwire. */
@NullMarked
package io.rankwire.internal.os;

import org.jspecify.annotations.NullMarked;
