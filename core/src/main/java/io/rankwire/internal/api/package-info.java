/** The API's implementation: checks arguments, and names things in errors. It may use every layer below. */
@NullMarked
package io.rankwire.internal.api;

import org.jspecify.annotations.NullMarked;
