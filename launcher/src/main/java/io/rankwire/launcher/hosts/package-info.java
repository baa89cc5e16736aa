/** Which hosts a job has, and which ranks go on each. Starts nothing. */
@NullMarked
package io.rankwire.launcher.hosts;

import org.jspecify.annotations.NullMarked;
