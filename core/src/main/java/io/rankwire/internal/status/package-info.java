/**
 * What ranks are doing: their snapshots, the report made of them, and the proof of a deadlock. Uses nothing else.
 *
 * <p>Start at {@link io.rankwire.internal.status.Monitor}. Ranks are those of the job.
 */
@NullMarked
package io.rankwire.internal.status;

import org.jspecify.annotations.NullMarked;
