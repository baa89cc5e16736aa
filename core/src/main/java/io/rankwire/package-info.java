/** The API. {@link io.rankwire.Rankwire} joins a job, and a {@link io.rankwire.Communicator} moves its data. */
@NullMarked
package io.rankwire;

import org.jspecify.annotations.NullMarked;
