/**
 * How ranks find each other and hear of each other's ends. Uses settings, system calls and the API's exceptions.
 *
 * <p>Start at {@link io.rankwire.internal.control.Bootstrap}, which is what a rank sees, and at {@link
 * io.rankwire.internal.control.Rendezvous}, which is the root.
 */
@NullMarked
package io.rankwire.internal.control;

import org.jspecify.annotations.NullMarked;
