/** The transport between ranks that are threads of one JVM, which also carries a rank's messages to itself. */
@NullMarked
package io.rankwire.internal.transport.threads;

import org.jspecify.annotations.NullMarked;
