/**
 * Where ranks run: the cores and devices of a machine, the switches above the hosts, and the speed of the links between
 * them. Uses nothing else.
 */
@NullMarked
package io.rankwire.internal.topology;

import org.jspecify.annotations.NullMarked;
