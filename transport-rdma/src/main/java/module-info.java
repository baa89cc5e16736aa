/** The {@code rdma} and {@code sim} transports. It has no API. */
@SuppressWarnings({"module", "exports"}) // The launcher is compiled after this module, and requires core itself.
module io.rankwire.transport.rdma {
    requires static org.jspecify;
    requires io.rankwire;

    exports io.rankwire.rdma.internal.fabric to
            io.rankwire.launcher;
    exports io.rankwire.rdma.internal.replay to
            io.rankwire.launcher;

    provides io.rankwire.spi.TransportProvider with
            io.rankwire.rdma.internal.ibverbs.RdmaProvider,
            io.rankwire.rdma.internal.sim.SimProvider;
}
