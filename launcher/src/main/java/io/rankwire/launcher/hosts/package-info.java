/** Which hosts a job has, by a file or a scheduler, how they are connected, and which ranks go on each. Starts nothing. */
@NullMarked
package io.rankwire.launcher.hosts;

import org.jspecify.annotations.NullMarked;
