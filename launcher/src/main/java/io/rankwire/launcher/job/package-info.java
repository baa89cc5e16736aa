/** Runs a job: starts an agent for each host, serves the rendezvous, merges output, and decides how the job ends. */
@NullMarked
package io.rankwire.launcher.job;

import org.jspecify.annotations.NullMarked;
