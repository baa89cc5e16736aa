/** Turns the {@code java} command line that follows {@code jrun}'s options into what every rank runs. */
@NullMarked
package io.rankwire.launcher.program;

import org.jspecify.annotations.NullMarked;
