package io.rankwire.simulator.internal.sim;

import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** How a site's adapters differ from the plainest kind. Set them before a port is opened. */
final class Quirks {
    /** As virtual functions, which a packet without a global route header does not reach. */
    boolean routeHeaderRequired;
    /** The first entry of each partition table is a limited membership of the default partition. */
    boolean limitedFirstKey;
    /** {@code ulimit -l} of each rank's process. */
    long lockableBytes = Long.MAX_VALUE;
    /** For RoCE: the IPv4 address of a host's port on a rail, in a /24. */
    @Nullable
    IntBinaryOperator ipv4;
}
