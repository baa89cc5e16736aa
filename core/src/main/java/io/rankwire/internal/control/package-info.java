/** How ranks find each other and hear of each other's ends. Uses settings, system calls and the API's exceptions. */
@NullMarked
package io.rankwire.internal.control;

import org.jspecify.annotations.NullMarked;
