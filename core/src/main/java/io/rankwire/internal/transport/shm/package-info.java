/** The transport between processes of one host. {@link io.rankwire.internal.transport.shm.Layout} draws its memory. */
@NullMarked
package io.rankwire.internal.transport.shm;

import org.jspecify.annotations.NullMarked;
