/** {@code jrun bench}: times one operation over a range of sizes. It uses only the public API, and is no API itself. */
@NullMarked
package io.rankwire.bench;

import org.jspecify.annotations.NullMarked;
