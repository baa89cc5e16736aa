/**
 * The API's implementation: checks arguments, and names things in errors. It may use every layer below.
 *
 * <p>From the bottom, its parts are {@code span}, {@code codec} and {@code rank}, {@code request} and {@code profile}, and
 * {@code comm}.
 */
@NullMarked
package io.rankwire.internal.api;

import org.jspecify.annotations.NullMarked;
