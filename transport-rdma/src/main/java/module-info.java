/** The {@code rdma} and {@code sim} transports. It has no API. */
@SuppressWarnings("module") // The qualified exports name a module that is compiled after this one.
module io.rankwire.rdma {
    requires static org.jspecify;
    requires io.rankwire;

    provides io.rankwire.spi.TransportProvider with
            io.rankwire.rdma.internal.ibverbs.RdmaProvider;
}
