/** The {@code rdma} transport. It has no API. */
@SuppressWarnings({"module", "exports"}) // The simulator is compiled after this module, and requires core itself.
module io.rankwire.transport.rdma {
    requires static org.jspecify;
    requires io.rankwire;

    exports io.rankwire.rdma.internal.transport to
            io.rankwire.simulator;
    exports io.rankwire.rdma.internal.verbs to
            io.rankwire.simulator;

    provides io.rankwire.spi.TransportProvider with
            io.rankwire.rdma.internal.ibverbs.RdmaProvider;
}
