/** Non-blocking byte streams over Netty's native sockets or NIO, and TLS on top. It knows nothing of ranks or frames. */
@NullMarked
package io.rankwire.transport.netty.socket;

import org.jspecify.annotations.NullMarked;
