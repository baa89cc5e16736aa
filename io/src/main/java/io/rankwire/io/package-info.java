/**
 * Files that all ranks of a communicator use at once. {@link io.rankwire.io.SharedFile} is for bytes and lines of text, and
 * {@link io.rankwire.io.Checkpoint} for named arrays. Both use only the public API of {@code io.rankwire}.
 */
@NullMarked
package io.rankwire.io;

import org.jspecify.annotations.NullMarked;
