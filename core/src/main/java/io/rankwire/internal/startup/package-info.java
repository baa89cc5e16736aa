/** The training run behind the ranks' ahead-of-time cache. It uses the library as a program would; nothing uses it. */
@NullMarked
package io.rankwire.internal.startup;

import org.jspecify.annotations.NullMarked;
