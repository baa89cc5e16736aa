/** Runs an unchanged program's ranks as threads of one JVM, on a simulated subnet and in virtual time. */
@NullMarked
package io.rankwire.simulator.internal.job;

import org.jspecify.annotations.NullMarked;
